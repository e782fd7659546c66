#include "Rewrite/Patch.h"
#include "Project/FileLists.h"
#include "Project/HelperInScripts.h"
#include "Project/OpenClNames.h"
#include "Project/WritableArea.h"
#include "Rewrite/FindHelper.h"
#include "Rewrite/PlaceInclude.h"
#include "Runtime/Helper.h"
#include "Source/Paths.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;
namespace path = llvm::sys::path;

namespace launchfix {
namespace {

/// What one file needs before it can call the helper, or why it never can.
struct Provision {
  Patch Needs;
  std::string Obstacle;
};

/// A file, and the name of a helper that it is to call.
using Caller = std::pair<StringRef, StringRef>;

StringRef helperOf(const Fix &Change) {
  return Change.IsOpenCl ? StringRef(OpenClHelperName) : HelperName;
}

/// Where the user wants the helper Name; else empty. Both share one folder.
std::string configured(const ProjectLayout &Project, StringRef File,
                       StringRef Name) {
  std::string Header = Project.HeaderFor(File);
  return Header.empty() || Name == HelperName
             ? Header
             : helperIn(path::parent_path(Header), Name);
}

std::vector<DirectiveLine> includesOf(StringRef Name, StringRef Text,
                                      StringRef Configured) {
  std::vector<DirectiveLine> Includes = helperIncludes(Text, Configured);
  erase_if(Includes, [&](const DirectiveLine &Line) {
    return (path::filename(Line.Operand) == OpenClHelperName) !=
           (Name == OpenClHelperName);
  });
  return Includes;
}

/// For each file, from the first new call of the helper to the last. Outer
/// folders come first, so that the inner ones share their copy.
std::vector<Span> helperUses(StringRef Name, ArrayRef<Fix> Fixes) {
  std::map<std::pair<size_t, StringRef>, Span> Hulls;
  for (const Fix &Each : Fixes)
    for (const Span &Use : Each.HelperUses) {
      if (helperOf(Each) != Name)
        continue;
      Span &Hull =
          Hulls.try_emplace({Use.File.count('/'), Use.File}, Use).first->second;
      Hull.Begin = std::min(Hull.Begin, Use.Begin);
      Hull.End = std::max(Hull.End, Use.End);
    }
  auto Spans = make_second_range(Hulls);
  return {Spans.begin(), Spans.end()};
}

/// The names of the files that are included into a function or a namespace.
StringSet<> fragmentNames(ArrayRef<std::string> Includers,
                          SourceFiles &Sources) {
  StringSet<> Names;
  for (const std::string &File : Includers)
    for (const DirectiveLine &Line : Sources.directives(File))
      if (Line.Name == "include" && Line.IsInBraces)
        Names.insert(path::filename(Line.Operand));
  return Names;
}

/// Claims, for each repository, one new copy of the helper in the nearest
/// folder that holds all the files which have none yet.
void claimSharedCopies(StringRef Name, ArrayRef<Fix> Fixes,
                       const ProjectLayout &Project, HelperFinder &Finder,
                       SourceFiles &Sources) {
  std::set<StringRef> Files;
  for (const Fix &Each : Fixes)
    for (const Span &Use : Each.HelperUses)
      if (helperOf(Each) == Name &&
          (Each.isSafe() || Project.AppliesUnsafeFixes))
        Files.insert(Use.File);
  StringMap<StringRef> SharedFolders;
  for (StringRef File : Files) {
    StringRef Folder = path::parent_path(File);
    std::string Root = Project.RootOf(File);
    if (!isWithin(File, Root) || !Project.HeaderFor(File).empty() ||
        Project.LinkFolders.contains(File) ||
        !includesOf(Name, Sources.text(File), "").empty() ||
        Finder.nearest(Name, Folder, Root))
      continue;
    StringRef &Shared = SharedFolders.try_emplace(Root, Folder).first->second;
    while (!isWithin(Folder, Shared))
      Shared = path::parent_path(Shared);
  }
  // If something else has the name there, each folder gets a copy instead.
  for (const auto &[Root, Folder] : SharedFolders)
    consumeError(Finder.claim(helperIn(Folder, Name)).takeError());
}

/// `../launchfix.cuh` gives way to a path from an include folder. The flags
/// name that folder for one build; that the file cannot do without it shows
/// that the others have it too.
std::string spellInclude(StringRef Copy, const Span &Uses,
                         ArrayRef<std::string> IncludeFolders,
                         SourceFiles &Sources) {
  StringRef Folder = path::parent_path(Uses.File);
  auto Has = [&](StringRef Place, StringRef Name) {
    return Sources.fileSystem().exists(joinPath(Place, Name));
  };
  auto LeadsThrough = [&](StringRef Name) {
    const auto *Found = find_if(
        IncludeFolders, [&](StringRef Place) { return Has(Place, Name); });
    return Has(Folder, Name) || Found == IncludeFolders.end()
               ? StringRef()
               : StringRef(*Found);
  };
  if (!isWithin(Copy, Folder))
    for (const DirectiveLine &Line : Sources.directives(Uses.File)) {
      StringRef Base = Line.Name == "include" && Line.Rest.starts_with("\"") &&
                               !Line.Operand.contains("..") &&
                               reaches(Line, Uses)
                           ? LeadsThrough(Line.Operand)
                           : "";
      if (Base.empty() || !isWithin(Copy, Base))
        continue;
      std::string Name = relativePath(Copy, Base);
      if (StringRef Rival = LeadsThrough(Name);
          !Has(Folder, Name) && (Rival.empty() || Rival == Base))
        return Name;
    }
  return relativePath(Copy, Folder);
}

/// The helper can set aside any macro but one that is applied after it is read.
Error checkHostMacros(const CompileFlags &Flags) {
  for (const MacroFlag &Macro : Flags.Macros)
    if (Macro.IsForHostCompiler && !Macro.Undefines &&
        helperText().contains(("push_macro(\"" + Macro.name() + "\")").str()))
      return createStringError("'-Xcompiler " + Macro.spelling() +
                               "' would replace that word in launchfix.cuh; "
                               "give it with a plain -D");
  return Error::success();
}

/// File is about to include Copy, which has to go wherever it does.
Error checkLists(StringRef Copy, StringRef File, StringRef Root, Patch &Needs,
                 SourceFiles &Sources) {
  for (const FileList &List : findListsWithout(Copy, File, Root, Sources)) {
    // A reminder does not name the file, so that one serves for all.
    const std::string Listed = List.IsSandbox
                                   ? "'" + Sources.text(List.Entry).str() + "'"
                                   : "a fixed file";
    const std::string Lack = "'" + shortPath(List.Entry.File) + "' lists " +
                             Listed + " and not the helper, '" +
                             shortPath(Copy) + "'; ";
    if (List.IsSandbox)
      return createStringError(Lack +
                               "add that to the rule, and run launchfix again");
    Needs.Reminders.push_back(Lack + "check that it is shipped too");
  }
  return Error::success();
}

/// A fix was proved with the headers beside File, and a link to it in
/// LinkFolder gets those beside the link.
Error checkNeighbours(StringRef File, StringRef LinkFolder, StringRef Helper,
                      SourceFiles &Sources) {
  for (const DirectiveLine &Line : Sources.directives(File)) {
    if (Line.Name != "include" || !Line.Rest.starts_with("\"") ||
        path::filename(Line.Operand) == Helper)
      continue;
    const std::string Own = resolvePath(Line.Operand, path::parent_path(File)),
                      Other = resolvePath(Line.Operand, LinkFolder);
    if (Sources.fileSystem().exists(Other) &&
        Sources.fileSystem().exists(Own) &&
        Sources.text(Own) != Sources.text(Other))
      return createStringError("a link to this file includes '" +
                               shortPath(Other) + "' in place of '" +
                               shortPath(Own) + "', and was not analysed");
  }
  return Error::success();
}

Expected<Patch> provideHelper(StringRef Name, const Span &Uses,
                              const ProjectLayout &Project,
                              HelperFinder &Finder, BuildScripts &Scripts,
                              SourceFiles &Sources) {
  StringRef Folder = path::parent_path(Uses.File);
  std::string Root = Project.RootOf(Uses.File);
  std::string Helper = configured(Project, Uses.File, Name);
  std::vector<DirectiveLine> Includes =
      includesOf(Name, Sources.text(Uses.File), Helper);
  auto Present = find_if(Includes, [&](const DirectiveLine &Line) {
    return serves(Line, Uses, Sources);
  });

  const CompileFlags Flags = Project.FlagsOf(Uses.File);
  if (Name == HelperName)
    if (Error Clash = checkHostMacros(Flags))
      return Clash;

  Patch Needs;
  std::string Spelling;
  std::vector<std::string> Copies;
  auto AddIfNear = [&](const std::string &Copy, StringRef Near) {
    if ((isWithin(Copy, Root) && isWithin(Near, Root)) || isWithin(Copy, Near))
      Copies.push_back(Copy);
  };
  if (Present != Includes.end()) {
    Spelling = Present->Operand;
    AddIfNear(Finder.named(*Present, Folder, Root), Folder);
  } else {
    Copies.push_back(Helper.empty() ? Finder.nearest(Name, Folder, Root)
                                          .value_or(helperIn(Folder, Name))
                                    : Helper);
    Spelling =
        Project.LinkFolders.contains(Uses.File)
            ? relativePath(Copies.front(), Folder)
            : spellInclude(Copies.front(), Uses, Flags.IncludeFolders, Sources);
    if (Error Unlisted =
            checkLists(Copies.front(), Uses.File, Root, Needs, Sources))
      return Unlisted;
    if (Error Broken = Scripts.check(Copies.front(), Uses.File, Root))
      return Broken;
    if (Spelling.find_first_of("\"\r\n") != std::string::npos)
      return createStringError("the path of the helper cannot be written in "
                               "an #include; choose another with --header");
    Needs.Edits.push_back(
        Name == HelperName
            ? placeInclude(Spelling, Uses, Sources,
                           Project.ServesOtherLanguage(Uses.File))
            : placeOpenClInclude(Spelling, Uses, Sources));
  }
  for (const std::string &LinkFolder : Project.LinkFolders.lookup(Uses.File)) {
    std::string Copy = resolvePath(Spelling, LinkFolder);
    if (Present == Includes.end() && Copy != Copies.front() &&
        isWithin(LinkFolder, Root) && !isWithin(Copy, Root))
      return createStringError(
          "a link to this file in '" + shortPath(LinkFolder) +
          "' would look for the helper outside the repository; put it beside "
          "the file with --header");
    if (Error Differs = checkNeighbours(Uses.File, LinkFolder, Name, Sources))
      return Differs;
    if (is_contained(Copies, Copy))
      continue;
    if (Present == Includes.end() && isWithin(LinkFolder, Root)) {
      const std::string Link = joinPath(LinkFolder, path::filename(Uses.File));
      if (Error Unlisted = checkLists(Copy, Link, Root, Needs, Sources))
        return Unlisted;
      if (Error Broken = Scripts.check(Copy, Link, Root))
        return Broken;
    }
    AddIfNear(Copy, LinkFolder);
  }

  for (const std::string &Copy : Copies) {
    Expected<bool> MustWrite = Finder.claim(Copy);
    if (!MustWrite)
      return MustWrite.takeError();
    if (*MustWrite && Copy != Helper &&
        belongsToGit(Sources.fileSystem(), Copy))
      return createStringError("the helper would be written inside .git, as '" +
                               shortPath(Copy) + "'");
    if (*MustWrite)
      Needs.Helpers.push_back(intern(Copy));
  }
  return Needs;
}

std::map<Caller, Provision> provideHelpers(ArrayRef<Fix> Fixes,
                                           const ProjectLayout &Project,
                                           SourceFiles &Sources) {
  std::map<Caller, Provision> Provisions;
  if (Fixes.empty())
    return Provisions;
  StringSet<> Fragments = fragmentNames(Project.Includers, Sources);
  HelperFinder Finder(Sources);
  BuildScripts Scripts(Sources);
  for (StringRef Name : {HelperName, StringRef(OpenClHelperName)}) {
    claimSharedCopies(Name, Fixes, Project, Finder, Sources);
    for (const Span &Uses : helperUses(Name, Fixes)) {
      auto &[Needs, Obstacle] = Provisions[{Uses.File, Name}];
      if (Fragments.contains(path::filename(Uses.File)))
        Obstacle =
            "this file is included inside braces, so it cannot include " +
            Name.str() + "; include it at file scope";
      else if (Error Problem =
                   provideHelper(Name, Uses, Project, Finder, Scripts, Sources)
                       .moveInto(Needs))
        Obstacle = toString(std::move(Problem));
    }
  }
  return Provisions;
}

} // namespace

std::vector<Patch> makePatches(ArrayRef<Fix> Fixes,
                               const ProjectLayout &Project,
                               SourceFiles &Sources) {
  auto Provisions = provideHelpers(Fixes, Project, Sources);
  std::vector<Patch> Patches(Fixes.size());
  for (auto [Each, Whole] : zip(Fixes, Patches)) {
    std::set<StringRef> Seen;
    for (const Span &Use : Each.HelperUses) {
      if (!Seen.insert(Use.File).second)
        continue;
      const auto &[Needs, Obstacle] = Provisions[{Use.File, helperOf(Each)}];
      if (!Obstacle.empty())
        Whole.Obstacle = {Obstacle, Use};
      append_range(Whole.Edits, Needs.Edits);
      append_range(Whole.Helpers, Needs.Helpers);
      append_range(Whole.Reminders, Needs.Reminders);
    }
    append_range(Whole.Edits, Each.Edits);
  }
  return Patches;
}

Patch restoreHelpers(ArrayRef<std::string> Files, const ProjectLayout &Project,
                     SourceFiles &Sources) {
  Patch Restored;
  HelperFinder Finder(Sources);
  for (const std::string &File : Files)
    for (const DirectiveLine &Line :
         helperIncludes(Sources.text(File), Project.HeaderFor(File))) {
      std::string Root = Project.RootOf(File);
      std::string Copy = Finder.named(Line, path::parent_path(File), Root);
      if (Project.MayEdit(File) && isWithin(File, Root) &&
          isWithin(Copy, Root) && !belongsToGit(Sources.fileSystem(), Copy) &&
          expectedToOptional(Finder.claim(Copy)).value_or(false))
        Restored.Helpers.push_back(intern(Copy));
    }
  return Restored;
}

} // namespace launchfix
