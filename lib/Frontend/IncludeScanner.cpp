#include "Frontend/IncludeScanner.h"
#include "Frontend/BuiltinHeaders.h"
#include "Frontend/ParserDisk.h"
#include "Project/FindSources.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchfix {

/// Clang's own limit.
static constexpr unsigned MaxIncludeDepth = 200;

class IncludeScanner::Walk {
public:
  Walk(IncludeScanner &Scanner, ParseJob &Job, StringRef Root)
      : Scanner(Scanner), Job(Job), Root(Root) {}

  void run() {
    for (const std::string &Forced : Job.Flags.ForcedIncludes)
      include({Directive::IncludeAngled, {Forced}}, Job.File, true);
    enter(Job.File, true);
    erase_if(Job.Ahead.Mentions, [&](const Libraries::Mention &Macro) {
      return Macro.HeadersBefore == Job.Ahead.Headers.size();
    });
  }

private:
  /// Certain: the file is included in every build, and outside any declaration.
  void enter(const std::string &File, bool Certain) {
    if (Depth == MaxIncludeDepth || !Entered.insert(realPath(File)).second)
      return;
    ++Depth;
    std::vector<bool> BranchIsCertain{Certain};
    bool AfterCode = false;
    for (const Directive &Line : Scanner.outline(File)) {
      switch (Line.Is) {
      case Directive::IncludeQuoted:
      case Directive::IncludeAngled:
        include(Line, File, BranchIsCertain.back() && !AfterCode);
        continue;
      case Directive::IfCertain:
      case Directive::If:
        BranchIsCertain.push_back(BranchIsCertain.back() &&
                                  Line.Is == Directive::IfCertain);
        break;
      case Directive::Else:
        BranchIsCertain.back() = false;
        break;
      case Directive::Endif:
        if (BranchIsCertain.size() > 1)
          BranchIsCertain.pop_back();
        break;
      case Directive::Code:
        AfterCode = PassedSomething = true;
        break;
      case Directive::Define:
        break;
      }
      for (const std::string &Name : Line.Names)
        Job.Ahead.Mentions.push_back(
            {Name, Line.Is == Directive::Define, Job.Ahead.Headers.size()});
    }
    --Depth;
  }

  void include(const Directive &Line, StringRef Includer, bool Certain) {
    const std::string &Name = Line.Names.front();
    std::string Path;
    if (Line.Is == Directive::IncludeQuoted || sys::path::is_absolute(Name))
      Path = Scanner.findIn(sys::path::parent_path(Includer).str(), Name);
    if (Path.empty())
      Path = Scanner.findIn(Job.Flags.IncludeFolders, Name);
    if (Path.empty() && isLibrary(Name))
      return addLibrary(Name, Certain);
    if (Path.empty())
      Path = search(Name, Includer);
    if (!Path.empty())
      enter(Path, Certain);
  }

  bool isLibrary(StringRef Name) {
    return !Scanner.findIn(Job.Flags.SystemFolders, Name).empty() ||
           !Scanner.findIn(Scanner.Tools.SystemFolders, Name).empty();
  }

  void addLibrary(const std::string &Name, bool Certain) {
    if (is_contained(Job.Ahead.Headers, Name))
      return;
    if (Certain) {
      Job.Ahead.Headers.push_back(Name);
      Job.Ahead.Reorders = PassedSomething;
    } else {
      PassedSomething = true;
    }
  }

  std::string search(const std::string &Name, StringRef Includer) {
    std::optional<FoundHeader> Nearest =
        Scanner.index(Root).find(Name, realPath(Includer));
    if (!Nearest)
      return "";
    // A name has one answer in a parse, whichever header asks.
    FoundHeader &Answer = Job.Found.try_emplace(Name, *Nearest).first->second;
    if (Answer.Path != Nearest->Path)
      Answer.Rival = Nearest->Path;
    return Answer.Path;
  }

  IncludeScanner &Scanner;
  ParseJob &Job;
  StringRef Root;
  StringSet<> Entered;
  unsigned Depth = 0;
  bool PassedSomething = false;
};

IncludeScanner::IncludeScanner(const Toolchain &Tools) : Tools(Tools) {
  for (const BuiltinHeader &Header : builtinHeaders())
    IsFile[joinPath(BuiltinFolder, Header.Name)] = true;
}

void IncludeScanner::scan(ParseJob &Job, StringRef Root) {
  Walk(*this, Job, Root).run();
}

const std::vector<Directive> &IncludeScanner::outline(StringRef Path) {
  auto [Entry, IsNew] = Outlines.try_emplace(Path);
  // A file that cannot be read is reported by the parse.
  if (IsNew)
    if (std::optional<std::string> Text = expectedToOptional(readSource(Path)))
      Entry->second = readDirectives(*Text);
  return Entry->second;
}

const HeaderIndex &IncludeScanner::index(StringRef Root) {
  auto Known = Indexes.find(Root);
  if (Known == Indexes.end())
    Known = Indexes.try_emplace(Root, listRepository(Root)).first;
  return Known->second;
}

std::string IncludeScanner::findIn(ArrayRef<std::string> Folders,
                                   StringRef Name) {
  for (const std::string &Folder : Folders) {
    std::string Path = joinPath(Folder, Name);
    auto [Entry, IsNew] = IsFile.try_emplace(Path);
    if (IsNew)
      Entry->second = sys::fs::is_regular_file(Path);
    if (Entry->second)
      return Path;
  }
  return "";
}

} // namespace launchfix
