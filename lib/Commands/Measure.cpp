#include "Commands/Measure.h"
#include "Commands/ExitStatus.h"
#include "Driver/Inspection.h"
#include "Gpu/Measure/FindCupti.h"
#include "Gpu/Measure/Record.h"
#include "Gpu/QueryDevices.h"
#include "Project/FindSources.h"
#include "Report/Measure/DescribeRun.h"
#include "Report/Measure/PrintMarkdown.h"
#include "Source/RelativePaths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <sys/ioctl.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace launchfix {
namespace {

/// Two runs may agree by chance where a sum has few ways to come out.
constexpr unsigned RunsToTell = 3;

/// A mistake is to show before a long run, and not after it.
Error checkPaths(FileSystem &FS, const MeasureOptions &Given) {
  if (Given.Store) {
    const std::string Path = realPath(*Given.Store);
    if (sys::fs::is_directory(Path) || *Given.Store == "-" ||
        is_contained({".cu", ".cuh"}, sys::path::extension(Path)))
      return createStringError("-o takes the name of the file to write, not '" +
                               *Given.Store + "'");
    if (std::error_code Denied = sys::fs::access(
            sys::fs::exists(Path) ? Path : sys::path::parent_path(Path),
            sys::fs::AccessMode::Write))
      return createFileError(*Given.Store, Denied);
  }
  return findSources(FS, Given.Asked.Paths).takeError();
}

/// Programs seed their random numbers from the clock's seconds.
void waitForNextSecond() {
  using namespace std::chrono;
  std::this_thread::sleep_until(ceil<seconds>(system_clock::now()) + 20ms);
}

/// Where each run of the command starts to read.
class Input {
public:
  Input() {
    int Waiting = 0;
    IsPiped = Start < 0 && !ioctl(STDIN_FILENO, FIONREAD, &Waiting) && Waiting;
  }
  /// False if another run would not be given the same.
  bool rewind() const {
    lseek(STDIN_FILENO, Start, SEEK_SET);
    return !IsPiped;
  }

private:
  const off_t Start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  bool IsPiped;
};

/// Whether the command copies back what it did in First; none if the other runs
/// did not get far enough to tell.
Expected<std::optional<bool>> repeats(const Recording &First, RecordOptions How,
                                      unsigned Runs, const Input &From) {
  How.Sent = Output::Discarded;
  std::optional<bool> Repeats;
  for (unsigned Done = 1; Done < Runs; ++Done) {
    waitForNextSecond();
    if (Process::wasInterrupted())
      break;
    if (!From.rewind()) {
      WithColor::warning(errs(), "launchfix")
          << "the command is not run again, as its input is a pipe; give it a "
             "file instead\n";
      break;
    }
    Expected<Recording> Again = record(How);
    if (!Again)
      return Again.takeError();
    // It may have failed for want of its input, or over a file of the first.
    if (Again->Status != First.Status || Again->Shapes.empty())
      break;
    const CopiesChange Change = compareCopies(First, *Again);
    if (Change.differs())
      return false;
    if (Change.Same)
      Repeats = true;
  }
  return Repeats;
}

Expected<Recording> run(const MeasureOptions &Given,
                        const std::optional<Recording> &Before) {
  if (Error Missing = queryDevices().takeError())
    return createStringError("measuring needs a GPU, and " +
                             toString(std::move(Missing)));
  RecordOptions How{Given.Command, "", Given.Seconds.value_or(INFINITY),
                    Given.Output == MeasureFormat::Text
                        ? Output::Passed
                        : Output::ToStandardError};
  if (Error Missing = findCupti(Given.Asked.Parse.CudaPath).moveInto(How.Cupti))
    return Missing;

  const Input From;
  Expected<Recording> Run = record(How);
  if (!Run || Run->Shapes.empty() || Run->End == Ending::Signalled)
    return Run;
  unsigned Runs = Given.Runs.value_or(1);
  if (!Given.Runs && Before &&
      compareCopies(*Before, *Run).Is == CopiesChange::Different) {
    WithColor::note(errs(), "launchfix")
        << "the results differ, so the command runs again, to see whether it "
           "repeats its own\n";
    Runs = RunsToTell;
  }
  if (Error Wrong = repeats(*Run, How, Runs, From).moveInto(Run->Back.Repeats))
    return Wrong;
  return Run;
}

Error findLines(FileSystem &FS, InspectionOptions Asked, const Recording &Run,
                SourceLines &Lines) {
  if (Asked.Paths.empty() || Run.Shapes.empty())
    return Error::success();
  Asked.Measured = profileOf(Run);
  Inspection Found(FS, std::move(Asked));
  if (Error Wrong = Found.run())
    return Wrong;
  for (auto [Index, Shape] : enumerate(Run.Shapes))
    for (const Span &Launch : Found.Measured->originsOf(Index))
      Lines[&Shape].push_back(
          {shortPath(Launch.File), Found.Sources.position(Launch).Line});
  return Found.Unreadable.empty() ? Error::success()
                                  : createStringError(Found.Unreadable.front());
}

void print(Answer Report, const MeasureOptions &Given) {
  if (Given.Output == MeasureFormat::Json)
    printJson(std::move(Report.Fields), outs());
  else if (Given.Output == MeasureFormat::Markdown)
    printMarkdown(Report.Text, outs());
  else
    // Standard output is the command's.
    printText(Report.Text, Given.Stored ? outs() : errs() << '\n');
}

} // namespace

int measure(FileSystem &FS, const MeasureOptions &Given) {
  if (Error Wrong = checkPaths(FS, Given))
    return fail(std::move(Wrong));
  std::optional<Recording> Before;
  if (Given.Against)
    if (Error Wrong = readRecording(FS, *Given.Against).moveInto(Before))
      return fail(std::move(Wrong));
  Expected<Recording> Run =
      Given.Stored ? readRecording(FS, *Given.Stored) : run(Given, Before);
  if (!Run)
    return fail(Run.takeError());

  // Neither failure is a reason to withhold the report.
  SourceLines Lines;
  Error Failures =
      Given.Store ? writeRecording(*Run, *Given.Store) : Error::success();
  Failures =
      joinErrors(std::move(Failures), findLines(FS, Given.Asked, *Run, Lines));
  print(Before ? describeComparison(*Before, *Run, Lines)
               : describeRun(*Run, Lines),
        Given);
  if (Failures)
    return fail(std::move(Failures));
  if (Given.Stored)
    return ExitClean;
  // As a shell would give it.
  return int(Run->Status) + (Run->End == Ending::Signalled ? 128 : 0);
}

} // namespace launchfix
