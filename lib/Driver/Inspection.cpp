#include "Driver/Inspection.h"
#include "Driver/Verify.h"
#include "Program/LoadProgram.h"
#include "Project/FileKind.h"
#include "Project/FindSources.h"
#include "Project/ProjectFlags.h"
#include "Project/ReadSource.h"
#include "Runtime/Helper.h"
#include "Source/Printable.h"
#include "Source/RelativePaths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace llvm::sys;

namespace launchfix {

/// The repository that holds all of Paths.
static std::string findRoot(FileSystem &FS, ArrayRef<std::string> Paths) {
  std::string Common = realPath(Paths.front());
  for (const std::string &Path : Paths)
    for (std::string Real = realPath(Path); !isWithin(Real, Common);)
      Common = path::parent_path(Common).str();
  return findRepositoryRoot(FS, Common);
}

Settings Inspection::settingsFor(StringRef File) {
  return Configured.settingsFor(File).overriddenBy(Asked.Overrides);
}

/// Whether launchfix may report on File, and edit it.
bool Inspection::isOurs(StringRef File) {
  return (isWithin(File, Root) || binary_search(Files, File)) &&
         !Configured.excludes(File) && !helperVersion(Sources.text(File));
}

Error Inspection::findFiles() {
  if (Asked.Paths.empty())
    return createStringError("name a file or a folder, such as '.'; see "
                             "launchfix --help");
  Expected<std::vector<std::string>> Named = findSources(FS, Asked.Paths);
  if (!Named)
    return Named.takeError();
  Root = findRoot(FS, Asked.Paths);
  for (const std::string &File : *Named) {
    if (Configured.excludes(File))
      continue;
    if (!isCode(File) && !isToLint(FS, File)) {
      Foreign.push_back(File);
      continue;
    }
    // Reading a file ahead of its parse makes any later edit show.
    Expected<std::string> Text = readSource(FS, File);
    if (!Text && !isToLint(FS, File)) {
      // Windows keeps resource.h in UTF-16, and it has nothing to lint.
      consumeError(Text.takeError());
    } else if (!Text) {
      Unreadable.push_back("'" + shortPath(File) + "' " +
                           toString(Text.takeError()));
    } else if (!helperVersion(*Text)) {
      Sources.add(File, std::move(*Text));
      Files.push_back(File);
    }
  }
  return Configured.takeError();
}

/// The first plan says which files to compile, so that they compile at once.
Error Inspection::planWithResources() {
  if (Error Wrong =
          KernelResources::compile(FS, Result, *Asked.Gpu, Asked.Parse)
              .moveInto(Resources))
    return Wrong;
  for (const std::string &Warning : Resources->Warnings)
    WithColor::warning(errs(), "launchfix") << printable(Warning) << '\n';
  Asked.Planning.CheckResources = [this](const KnownShape &Shape) {
    return Resources->check(Shape);
  };
  Result = planLaunches(*Code, Asked.Planning, Sources);
  return Error::success();
}

/// Silencing every rule is how --strict is told to let a launch pass.
void Inspection::suppressUnanalysed() {
  for (Verdict &Each : Result.Verdicts)
    if (Each.State == Status::NotAnalysed &&
        Silenced.at(Each.Launch).size() == allRules().size())
      Each.State = Status::Suppressed;
}

Error Inspection::run() {
  if (Error Wrong = findFiles())
    return Wrong;
  Asked.Parse.Root = Root;
  Asked.Parse.FlagsFor = [&](StringRef File) {
    return settingsFor(File).Flags;
  };
  if (Error Wrong = checkOptions(FS, Asked.Parse))
    return Wrong;
  if (!Asked.Since.empty())
    if (Error Wrong = ChangedLines::since(Asked.Since, Root).moveInto(Changed))
      return Wrong;

  Asked.Planning.MayEdit = [&](StringRef File) { return isOurs(File); };
  Asked.Planning.SettingsFor = [&](const Span &Launch, const Span &Kernel) {
    LaunchSettings Rules;
    Rules.IsWanted =
        isOurs(Launch.File) && (!Changed || Changed->touch(Launch, Sources) ||
                                Changed->touch(Kernel, Sources));
    if (Rules.IsWanted) {
      Settings Chosen = settingsFor(Launch.File);
      Rules.Enabled = Chosen.enabledRules();
      Rules.Selected = Chosen.Select;
      if (!WithoutLoop.count(Launch))
        Rules.Form = Chosen.Form.value_or(Rules.Form);
      Rules.Suppressed = Silenced.at(Launch);
    }
    return Rules;
  };
  Code = loadProgram(Files, Asked.Parse, Sources);
  if (Asked.Dumped) {
    dump(*Asked.Dumped, *Code, Sources, outs());
    return Configured.takeError();
  }
  if (Asked.Measured)
    Asked.Planning.Measured = &Measured.emplace(*Code, *Asked.Measured);
  Result = planLaunches(*Code, Asked.Planning, Sources);
  if (Asked.Gpu)
    if (Error Wrong = planWithResources())
      return Wrong;
  suppressUnanalysed();
  return joinErrors(Configured.takeError(), Silenced.takeError());
}

Expected<bool> Inspection::verify(ArrayRef<Patch> Patches,
                                  std::set<size_t> &Chosen) {
  std::vector<const Verdict *> Fixed;
  for (const Verdict &Each : Result.Verdicts)
    if (Each.FixIndex)
      Fixed.push_back(&Each);
  if (Error Failed =
          verifyFixes(Result, Patches, Chosen, *Code, Asked.Parse, Sources))
    return Failed;
  const size_t Before = WithoutLoop.size();
  for (const Verdict *Each : Fixed)
    if (!Each->FixIndex &&
        settingsFor(Each->Launch.File).Form == Strategy::GridStride)
      WithoutLoop.insert(Each->Launch);
  if (WithoutLoop.size() == Before)
    return true;
  Result = planLaunches(*Code, Asked.Planning, Sources);
  suppressUnanalysed();
  return false;
}

static bool usesHelperInHeader(const Fix &Offered) {
  return any_of(Offered.HelperUses,
                [](const Span &Use) { return !isCudaSource(Use.File); });
}

ProjectLayout Inspection::layout() {
  ProjectLayout Project;
  Project.RootOf = [this](StringRef File) {
    return findRepositoryRoot(FS, File);
  };
  Project.HeaderFor = [this](StringRef File) {
    return settingsFor(File).Header;
  };
  auto Builds =
      std::make_shared<ProjectFlags>(FS, Asked.Parse, ArrayRef<std::string>());
  Project.FlagsOf = [this, Builds](StringRef File) {
    return Builds->flagsFor(File, findRepositoryRoot(FS, File));
  };
  Project.AppliesUnsafeFixes = Asked.Planning.UnsafeFixes;
  Project.Includers = Files;
  if (any_of(Result.Fixes, usesHelperInHeader))
    for (const std::string &File : listRepository(FS, Root))
      if (isCode(File) && !binary_search(Files, File) && isToLint(FS, File))
        Project.Includers.push_back(File);
  std::vector<std::string> Links;
  if (!Result.Fixes.empty())
    Links = listLinks(FS, Root);
  copy_if(Asked.Paths, std::back_inserter(Links),
          [](const std::string &Path) { return fs::is_symlink_file(Path); });
  for (const std::string &Link : Links) {
    std::string File = realPath(Link);
    std::string Folder = realPath(path::parent_path(joinPath(".", Link)));
    if (Folder != path::parent_path(File) &&
        !is_contained(Project.LinkFolders[File], Folder))
      Project.LinkFolders[File].push_back(Folder);
  }
  return Project;
}

} // namespace launchfix
