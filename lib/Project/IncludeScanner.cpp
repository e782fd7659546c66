#include "Project/IncludeScanner.h"
#include "Project/ReadSource.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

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
      include({IncludeStep::IncludeAngled, {Forced}}, Job.File, true);
    enter(Job.File, true);
    erase_if(Job.Ahead.Mentions, [&](const Libraries::Mention &Macro) {
      return Macro.HeadersBefore == Job.Ahead.Headers.size();
    });
  }

private:
  /// Certain: the file is included in every build, and outside any declaration.
  void enter(const std::string &File, bool Certain) {
    if (Depth == MaxIncludeDepth ||
        !Entered.insert(realPath(Scanner.FS, File)).second)
      return;
    ++Depth;
    std::vector<bool> BranchIsCertain{Certain};
    bool AfterCode = false;
    const auto &[Steps, Hash] = Scanner.read(File);
    Job.TextHashes.push_back(Hash);
    for (const IncludeStep &Line : Steps) {
      switch (Line.Is) {
      case IncludeStep::IncludeQuoted:
      case IncludeStep::IncludeAngled:
        include(Line, File, BranchIsCertain.back() && !AfterCode);
        continue;
      case IncludeStep::IncludeUnknown:
        PassedUnknown = true;
        break;
      case IncludeStep::IfCertain:
      case IncludeStep::If:
        BranchIsCertain.push_back(BranchIsCertain.back() &&
                                  Line.Is == IncludeStep::IfCertain);
        break;
      case IncludeStep::Else:
        BranchIsCertain.back() = false;
        break;
      case IncludeStep::Endif:
        if (BranchIsCertain.size() > 1)
          BranchIsCertain.pop_back();
        break;
      case IncludeStep::Code:
        AfterCode = PassedSomething = true;
        break;
      case IncludeStep::Define:
        break;
      }
      for (const std::string &Name : Line.Names)
        Job.Ahead.Mentions.push_back(
            {Name, Line.Is == IncludeStep::Define, Job.Ahead.Headers.size()});
    }
    --Depth;
  }

  void include(const IncludeStep &Line, StringRef Includer, bool Certain) {
    const std::string &Name = Line.Names.front();
    std::string Path;
    if (Line.Is == IncludeStep::IncludeQuoted || sys::path::is_absolute(Name))
      Path = Scanner.findIn(sys::path::parent_path(Includer).str(), Name);
    if (Path.empty())
      Path = Scanner.findIn(Job.Flags.IncludeFolders, Name);
    const bool IsLibrary = Path.empty() && isLibrary(Name);
    if (Path.empty() && !IsLibrary)
      Path = search(Name, Includer);
    if (Path.empty() && !IsLibrary)
      noteEndless(Name, Includer);
    (IsLibrary || !Path.empty() ? Job.Present : Job.Missing).insert(Name);
    if (IsLibrary)
      addLibrary(Name, Certain);
    else if (!Path.empty())
      enter(Path, Certain);
  }

  /// Name leads to no regular file.
  void noteEndless(StringRef Name, StringRef Includer) {
    std::vector<std::string> Folders = Job.Flags.IncludeFolders;
    Folders.push_back(sys::path::parent_path(Includer).str());
    for (const std::string &Folder : Folders)
      if (ErrorOr<vfs::Status> Found =
              Scanner.FS.status(joinPath(Folder, Name));
          Found && Found->isOther())
        Job.Endless = Name;
  }

  bool isLibrary(StringRef Name) {
    return !Scanner.findIn(Job.Flags.SystemFolders, Name).empty() ||
           !Scanner.findIn(Scanner.SystemFolders, Name).empty();
  }

  void addLibrary(const std::string &Name, bool Certain) {
    if (is_contained(Job.Ahead.Headers, Name))
      return;
    if (Certain && !PassedUnknown) {
      Job.Ahead.Headers.push_back(Name);
      Job.Ahead.Reorders = PassedSomething;
    } else {
      PassedSomething = true;
    }
  }

  std::string search(const std::string &Name, StringRef Includer) {
    std::optional<FoundHeader> Nearest =
        Scanner.index(Root).find(Name, realPath(Scanner.FS, Includer));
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
  /// A file that was not scanned may define what any later library tests.
  bool PassedUnknown = false;
};

IncludeScanner::IncludeScanner(FileSystem &FS,
                               ArrayRef<std::string> SystemFolders,
                               ArrayRef<std::string> Builtins)
    : FS(FS), SystemFolders(SystemFolders) {
  for (const std::string &Path : Builtins)
    IsFile[Path] = true;
}

void IncludeScanner::scan(ParseJob &Job, StringRef Root) {
  Walk(*this, Job, Root).run();
}

const IncludeScanner::ScannedFile &IncludeScanner::read(StringRef Path) {
  auto [Entry, IsNew] = Scanned.try_emplace(Path);
  // A file that cannot be read is reported by the parse.
  if (IsNew)
    if (std::optional<std::string> Text =
            expectedToOptional(readSource(FS, Path)))
      Entry->second = {includeSteps(*Text), xxh3_64bits(*Text)};
  return Entry->second;
}

const HeaderIndex &IncludeScanner::index(StringRef Root) {
  return Indexes.try_emplace(Root, FS, Root).first->second;
}

std::string IncludeScanner::findIn(ArrayRef<std::string> Folders,
                                   StringRef Name) {
  for (const std::string &Folder : Folders) {
    std::string Path = joinPath(Folder, Name);
    auto [Entry, IsNew] = IsFile.try_emplace(Path);
    if (IsNew)
      Entry->second = isRegularFile(FS, Path);
    if (Entry->second)
      return Path;
  }
  return "";
}

} // namespace launchfix
