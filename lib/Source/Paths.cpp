#include "Source/Paths.h"
#include "Source/FileSystem.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"
#include <algorithm>

using namespace llvm;

namespace launchfix {

std::string joinPath(StringRef Folder, StringRef Path) {
  SmallString<256> Joined(sys::path::is_absolute(Path) ? "" : Folder);
  sys::path::append(Joined, Path);
  return std::string(Joined);
}

std::string realPath(StringRef Path) {
  return realPath(*vfs::getRealFileSystem(), Path);
}

bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::vector<StringRef> foldersAbove(StringRef Path, StringRef Root) {
  std::vector<StringRef> Folders;
  do {
    Path = sys::path::parent_path(Path);
    Folders.push_back(Path);
  } while (Path.size() > Root.size() && isWithin(Path, Root));
  return Folders;
}

Distance distance(StringRef From, StringRef To) {
  auto [FromRest, ToRest] =
      std::mismatch(From.begin(), From.end(), To.begin(), To.end());
  return {unsigned(std::count(FromRest, From.end(), '/')),
          unsigned(std::count(ToRest, To.end(), '/'))};
}

} // namespace launchfix
