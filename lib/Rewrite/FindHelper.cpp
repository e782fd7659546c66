#include "Rewrite/FindHelper.h"
#include "Project/FindSources.h"
#include "Runtime/Helper.h"
#include "Source/RelativePaths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::sys;

namespace launchfix {

std::vector<DirectiveLine> helperIncludes(StringRef Text,
                                          StringRef Configured) {
  StringRef Other =
      Configured.empty() ? HelperName : path::filename(Configured);
  std::vector<DirectiveLine> Includes;
  if (Text.contains(HelperName) || Text.contains(Other))
    for (const DirectiveLine &Line : outline(Text).Directives)
      if (StringRef Name = path::filename(Line.Operand);
          Line.Name == "include" && (Name == HelperName || Name == Other))
        Includes.push_back(Line);
  return Includes;
}

bool HelperFinder::exists(StringRef Path) const {
  return Claimed.contains(Path) || Sources.fileSystem().exists(Path) ||
         fs::is_symlink_file(Path);
}

std::optional<unsigned> HelperFinder::versionAt(StringRef Path) {
  return isRegularFile(Sources.fileSystem(), Path)
             ? helperVersion(Sources.text(Path))
             : std::nullopt;
}

std::string HelperFinder::named(const DirectiveLine &Line, StringRef Folder,
                                StringRef Root) {
  std::string Path = resolvePath(Line.Operand, Folder);
  if (exists(Path) || Line.Operand.starts_with("."))
    return Path;
  auto [Listing, IsNew] = FilesByRoot.try_emplace(Root);
  if (IsNew)
    Listing->second = listRepository(Sources.fileSystem(), Root);
  std::string Ending = "/" + Line.Operand.str();
  for (const std::string &File : Listing->second)
    if (StringRef(File).ends_with(Ending) && versionAt(File))
      return File;
  return Path;
}

std::optional<std::string> HelperFinder::nearest(StringRef Folder,
                                                 StringRef Root) {
  for (StringRef Dir = Folder; !Dir.empty() && isWithin(Dir, Root);
       Dir = path::parent_path(Dir))
    if (Claimed.contains(helperIn(Dir)) || versionAt(helperIn(Dir)))
      return helperIn(Dir);
  return std::nullopt;
}

Expected<bool> HelperFinder::claim(StringRef Path) {
  if (exists(Path) && !Claimed.contains(Path)) {
    std::optional<unsigned> Version = versionAt(Path);
    if (!Version)
      return createStringError("'" + shortPath(Path) +
                               "' was not written by launchfix; rename it, or "
                               "put the helper elsewhere with --header");
    if (Version >= helperVersion(helperText()))
      return false;
    if (fs::is_symlink_file(Path))
      return createStringError("'" + shortPath(Path) +
                               "' is a link to an older helper; name the file "
                               "itself with --header to upgrade it");
  }
  Claimed.insert(Path);
  return true;
}

} // namespace launchfix
