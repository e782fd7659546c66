#include "Commands/Lint.h"
#include "Commands/ExitStatus.h"
#include "Driver/CommitCheck.h"
#include "Driver/Inspection.h"
#include "Project/Git.h"
#include "Report/Statistics.h"
#include "Rewrite/Diff.h"
#include "Rewrite/Recover.h"
#include "Source/Printable.h"
#include "Source/RelativePaths.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace launchfix {

namespace {

/// Writes the fixes, or prints them, or neither.
Expected<Written> rewrite(Inspection &Found, const LintOptions &Given,
                          sys::TimePoint<> Started) {
  if (Given.Diff) {
    auto Changes = mergePatches(Found.Patches, Found.Chosen, Found.Sources);
    if (!Changes)
      return Changes.takeError();
    printDiff(*Changes, Found.Root, outs());
    outs().flush();
  }
  if (Given.Diff || Given.Check)
    return Written();

  Expected<Written> Done = writeFixes(Found.Patches, Found.Chosen, Found.Root,
                                      Started, Found.Sources);
  if (!Done)
    return Done;
  noteSpanningFixes(Found.Result, *Done, Found.Root);
  for (Verdict &Launch : Found.Result.Verdicts)
    if (Launch.State == Status::Reported && Launch.FixIndex &&
        Done->Fixes.count(*Launch.FixIndex))
      Launch.State = Status::Fixed;
  return Done;
}

void report(const Report &Run, const LintOptions &Given) {
  printNotAnalysed(Run, errs());
  printReport(Run, Given.Output, Given.Diff ? errs() : outs());
  outs().flush();
  // The other formats have no place for it.
  if (Given.Statistics && Given.Output != Format::Text &&
      Given.Output != Format::Json)
    printStatistics(Run, errs());
}

void remind(ArrayRef<Patch> Patches, const std::set<size_t> &Applied) {
  std::set<StringRef> Said;
  for (auto [Index, Each] : enumerate(Patches))
    for (const std::string &Reminder : Each.Reminders)
      if (Applied.count(Index) && Said.insert(Reminder).second)
        WithColor::warning(errs(), "launchfix") << printable(Reminder) << '\n';
}

int checkCommit(Inspection &Found, const Written &Done) {
  Expected<Omissions> Missing =
      findOmissions(Found.Sources.fileSystem(), Found.Files, Found.layout(),
                    Done, Found.Root);
  if (!Missing)
    return fail(Missing.takeError());
  if (Missing->empty())
    return ExitClean;
  std::vector<std::string> Files;
  for (const auto &[File, Why] : *Missing) {
    fail("'" + shortPath(File) + "' " + Why + ", and is not staged");
    Files.push_back(shortPath(File));
  }
  WithColor::note(errs(), "launchfix")
      << "to complete the commit, run: " << gitAddCommand(Files) << '\n';
  return ExitFindings;
}

bool remains(const Plan &Result, Status State) {
  return any_of(Result.Verdicts,
                [&](const Verdict &Launch) { return Launch.State == State; });
}

} // namespace

int lint(FileSystem &FS, const LintOptions &Given) {
  sys::TimePoint<> Started = std::chrono::system_clock::now();
  InspectionOptions Asked = Given.Asked;
  Asked.Wanted =
      Given.Check && !Given.Diff ? Goal::Patches : Goal::VerifiedPatches;
  Inspection Found(FS, std::move(Asked));
  if (Error Wrong = Found.run())
    return fail(std::move(Wrong));
  Expected<Recovery> Mended =
      recover(Found.Root, Found.Files,
              !Given.Check && !Given.Diff && !Given.Asked.Dumped);
  if (!Mended)
    return fail(Mended.takeError());
  for (const std::string &Note : Mended->Notes)
    WithColor::note(errs(), "launchfix") << Note << '\n';
  if (Mended->HasChanged)
    return lint(FS, Given);
  // A hook with a `files` pattern of the user's is handed any kind of file.
  if (Given.PreCommit)
    Found.Foreign.clear();
  for (const std::string &File : Found.Foreign)
    WithColor::warning(errs(), "launchfix")
        << "'" << printable(shortPath(File))
        << "' is not a CUDA or C++ source, so it was not linted; put its "
           "kernels in a .cu file\n";
  if (Found.Files.empty() && Found.Unreadable.empty() &&
      Found.Foreign.empty() && !Given.PreCommit)
    WithColor::warning(errs(), "launchfix")
        << "found no .cu or .cuh file, and no OpenCL enqueue, that is not "
           "ignored or excluded\n";
  else if (Found.Measured && Found.Measured->empty())
    WithColor::warning(errs(), "launchfix")
        << "nothing in the profile matches a launch in these files; is it of "
           "this program, as it is now?\n";

  if (Given.Asked.Dumped) {
    for (const std::string &Message : Found.Unreadable)
      fail(Message);
    return Found.Unreadable.empty() ? ExitClean : ExitError;
  }

  Expected<Written> Done = rewrite(Found, Given, Started);
  if (!Done)
    return fail(Done.takeError());
  // The last only restores the helper, and is no fix.
  Found.Patches.pop_back();

  Locator Now(Found.Sources, Done->Changes);
  report({Found.Result, Found.Patches, Done->Changes, Found.Sources, Now,
          Found.Root, Given.Version, Given.Verbose, Given.Statistics,
          Found.Measured ? &*Found.Measured : nullptr},
         Given);

  remind(Found.Patches, Given.Diff ? Found.Chosen : Done->Fixes);

  int Exit = ExitClean;
  if (remains(Found.Result, Status::Reported) ||
      (Given.Strict &&
       (remains(Found.Result, Status::NotAnalysed) || !Found.Foreign.empty())))
    Exit = ExitFindings;
  for (const std::string &Message : Found.Unreadable)
    Exit = fail(Message);
  for (const auto &[File, Cause] : Done->Failures)
    Exit = fail("cannot write '" + shortPath(File) + "': " + Cause);
  if (Given.PreCommit)
    Exit = std::max(Exit, checkCommit(Found, *Done));
  return Exit;
}

} // namespace launchfix
