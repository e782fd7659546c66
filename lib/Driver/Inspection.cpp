#include "Driver/Inspection.h"
#include "Driver/ChooseFixes.h"
#include "Driver/Verify.h"
#include "Program/LoadProgram.h"
#include "Program/Program.h"
#include "Project/FileKind.h"
#include "Project/FindSources.h"
#include "Project/KernelHosts.h"
#include "Project/OpenClNames.h"
#include "Project/ProjectFlags.h"
#include "Project/ReadSource.h"
#include "Runtime/Helper.h"
#include "Settings/Mistakes.h"
#include "Source/Printable.h"
#include "Source/RelativePaths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"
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

/// Whether launchfix may report on File.
bool Inspection::isOurs(StringRef File) {
  return (isWithin(File, Root) || binary_search(Files, File)) &&
         !Configured.excludes(File) && !helperVersion(Sources.text(File));
}

/// Puts the files that enqueue its kernels in place of each file of OpenCL C.
static void replaceKernelFiles(std::vector<std::string> &Files, StringRef Root,
                               SourceFiles &Sources,
                               Configurations &Configured) {
  std::vector<std::string> Kernels;
  copy_if(Files, std::back_inserter(Kernels), [&](StringRef File) {
    return isKernelFile(File) && !Configured.excludes(File);
  });
  if (Kernels.empty())
    return;
  erase_if(Files, isKernelFile);
  append_range(Files, findKernelHosts(Kernels, Root, Sources));
  sort(Files);
  Files.erase(llvm::unique(Files), Files.end());
}

Error Inspection::findFiles() {
  if (Asked.Paths.empty())
    return createStringError("name a file or a folder, such as '.'; see "
                             "launchfix --help");
  Expected<std::vector<std::string>> Named = findSources(FS, Asked.Paths);
  if (!Named)
    return Named.takeError();
  Root = findRoot(FS, Asked.Paths);
  replaceKernelFiles(*Named, Root, Sources, Configured);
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
Error Inspection::compileKernels() {
  const SaveAndRestore OnlyVerdicts(Asked.Wanted, Goal::Verdicts);
  if (Error Wrong = analyse())
    return Wrong;
  if (Error Wrong =
          KernelResources::compile(FS, Result, *Asked.Gpu, Asked.Parse)
              .moveInto(Resources))
    return Wrong;
  for (const std::string &Warning : Resources->Warnings)
    WithColor::warning(errs(), "launchfix") << printable(Warning) << '\n';
  Asked.Planning.CheckResources = [this](const KnownShape &Shape) {
    return Resources->check(Shape);
  };
  return Error::success();
}

void Inspection::plan() {
  Result = planLaunches(*Code, Asked.Planning, Sources);
  // Silencing every rule is how --strict is told to let a launch pass.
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

  Writable.emplace(FS, Asked.Paths);
  Asked.Planning.MayEdit = [&](StringRef File) {
    return isOurs(File) && Writable->holds(File);
  };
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
  if (Asked.Dumped) {
    dump(*Asked.Dumped, *loadProgram(Files, Asked.Parse, Sources), Sources,
         outs());
    return Configured.takeError();
  }
  if (Asked.Gpu)
    if (Error Wrong = compileKernels())
      return Wrong;
  return analyse();
}

Error Inspection::analyse() {
  Expected<Analysis> Found =
      analyseApart(Asked, Files, Sources, *Disk, [this] { return work(); });
  if (!Found)
    return Found.takeError();
  Result = std::move(Found->Result);
  Patches = std::move(Found->Patches);
  Chosen = std::move(Found->Chosen);
  for (auto &[File, Text] : Found->Texts)
    Sources.add(File, std::move(Text));
  if (Asked.Measured)
    Measured.emplace(Found->Instances, *Asked.Measured);
  return errorsFrom(Found->Errors);
}

Analysis Inspection::work() {
  Analysis Found;
  Code = loadProgram(Files, Asked.Parse, Sources);
  if (Asked.Measured) {
    Found.Instances = listInstances(*Code);
    Asked.Planning.Measured =
        &Measured.emplace(Found.Instances, *Asked.Measured);
  }
  plan();
  Error Wrong = joinErrors(Configured.takeError(), Silenced.takeError());
  if (!Wrong && Asked.Wanted != Goal::Verdicts)
    Wrong = patch();
  handleAllErrors(std::move(Wrong), [&](const ErrorInfoBase &Each) {
    Found.Errors.push_back(Each.message());
  });

  auto Keep = [&](const Span &Place) {
    if (!binary_search(Files, Place.File))
      Found.Texts.try_emplace(Place.File.str(), Sources.text(Place.File));
  };
  for (const Verdict &Each : Result.Verdicts)
    Keep(Each.Launch);
  for (const Patch &Each : Patches)
    for (const Edit &Change : Each.Edits)
      Keep(Change.Range);
  Found.Result = std::move(Result);
  Found.Patches = std::move(Patches);
  Found.Chosen = std::move(Chosen);
  return Found;
}

Error Inspection::patch() {
  const ProjectLayout Project = layout();
  for (bool IsFinal = false; !IsFinal;) {
    Patches = preparePatches(Result, Project, Sources);
    Chosen = chooseFixes(Result, Asked.Planning.UnsafeFixes);
    Chosen.insert(Patches.size());
    Patches.push_back(restoreHelpers(Files, Project, Sources));
    if (Asked.Wanted != Goal::VerifiedPatches)
      break;
    if (Error Failed = verify().moveInto(IsFinal))
      return Failed;
  }
  return Error::success();
}

/// Withdraws the chosen fixes whose text is not proved right. False if one was
/// a grid-stride loop: Result is then planned anew, with the usual fix in its
/// place, and needs new patches.
Expected<bool> Inspection::verify() {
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
  plan();
  return false;
}

static bool usesHelperInHeader(const Fix &Offered) {
  return any_of(Offered.HelperUses,
                [](const Span &Use) { return !isCudaSource(Use.File); });
}

static bool isInCOrFortran(StringRef File) {
  static const Regex Extension(R"(\.(c|[fF](or|OR|pp|PP|[0-9]{2})?|cuf|CUF)$)");
  return Extension.match(File);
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
  Project.MayEdit = Asked.Planning.MayEdit;
  Project.AppliesUnsafeFixes = Asked.Planning.UnsafeFixes;
  Project.ServesOtherLanguage = [this](StringRef File) {
    return !isCudaSource(File) &&
           any_of(Code->wholeRepository().includersOf(File), isInCOrFortran);
  };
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
    std::string File = realPath(FS, Link);
    std::string Folder = realPath(FS, path::parent_path(joinPath(".", Link)));
    if (Folder != path::parent_path(File) &&
        !is_contained(Project.LinkFolders[File], Folder))
      Project.LinkFolders[File].push_back(Folder);
  }
  return Project;
}

} // namespace launchfix
