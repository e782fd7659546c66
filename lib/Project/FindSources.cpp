#include "Project/FindSources.h"
#include "Project/IgnoreRules.h"
#include "Source/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace launchfix {
namespace {

void addIgnoreFiles(IgnoreRules &Rules, StringRef Folder) {
  for (StringRef Name : {".git/info/exclude", ".gitignore"})
    if (std::string Path = joinPath(Folder, Name); fs::is_regular_file(Path))
      if (auto Text = MemoryBuffer::getFile(Path))
        Rules.add(Folder, (*Text)->getBuffer());
}

/// Collects the files under a folder. Links to folders are not followed.
struct Walk {
  /// Only .cu and .cuh files, and none from a submodule: that is others' code.
  bool SourcesOnly;
  std::vector<std::string> Files;
  std::vector<std::string> UnreadableFolders;

  void start(StringRef Folder) {
    IgnoreRules Rules;
    std::string Root = findRepositoryRoot(Folder);
    if (Folder != Root && isWithin(Folder, Root)) {
      std::vector<StringRef> Above = foldersAbove(Folder, Root);
      for (StringRef Parent : reverse(Above))
        addIgnoreFiles(Rules, Parent);
    }
    // A folder that is ignored was still asked for by name.
    enter(Folder, Rules.ignores(Folder, true) ? IgnoreRules() : Rules);
  }

  void enter(StringRef Folder, IgnoreRules Rules) {
    addIgnoreFiles(Rules, Folder);
    std::error_code Failed;
    for (fs::directory_iterator Entry(Folder, Failed, false), End;
         !Failed && Entry != End; Entry.increment(Failed))
      visit(Entry->path(), Entry->type(), Rules);
    if (Failed)
      UnreadableFolders.push_back(Folder.str());
  }

  void visit(StringRef Path, fs::file_type Type, const IgnoreRules &Rules) {
    if (Type == fs::file_type::directory_file) {
      if (sys::path::filename(Path) != ".git" && !Rules.ignores(Path, true) &&
          !(SourcesOnly && fs::is_regular_file(joinPath(Path, ".git"))))
        enter(Path, Rules);
      return;
    }
    if (SourcesOnly && !Path.ends_with(".cu") && !Path.ends_with(".cuh"))
      return;
    if (Rules.ignores(Path, false))
      return;
    if (Type == fs::file_type::regular_file)
      Files.push_back(Path.str());
    else if (fs::is_regular_file(Path))
      Files.push_back(realPath(Path));
  }

  std::vector<std::string> finish() {
    sort(Files);
    Files.erase(llvm::unique(Files), Files.end());
    return std::move(Files);
  }
};

Error cannotRead(StringRef Path, const Twine &Why) {
  return createStringError("cannot read '" + Path + "': " + Why);
}

} // namespace

std::string findRepositoryRoot(StringRef Path) {
  std::string Real = realPath(Path);
  for (StringRef Folder = Real; !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    if (fs::exists(joinPath(Folder, ".git")))
      return Folder.str();
  return realPath(".");
}

Expected<std::vector<std::string>>
findSources(ArrayRef<std::string> Arguments) {
  Walk Sources{/*SourcesOnly=*/true};
  for (const std::string &Argument : Arguments) {
    if (::access(Argument.c_str(), R_OK) != 0)
      return cannotRead(Argument, errnoAsErrorCode().message());
    if (fs::is_directory(Argument))
      Sources.start(realPath(Argument));
    else if (fs::is_regular_file(Argument))
      Sources.Files.push_back(realPath(Argument));
    else
      return cannotRead(Argument, "not a regular file");
  }
  if (!Sources.UnreadableFolders.empty())
    return cannotRead(Sources.UnreadableFolders.front(),
                      "the folder cannot be listed; add it to .gitignore");
  return Sources.finish();
}

std::vector<std::string> listRepository(StringRef Root) {
  Walk Everything{/*SourcesOnly=*/false};
  Everything.start(realPath(Root));
  return Everything.finish();
}

} // namespace launchfix
