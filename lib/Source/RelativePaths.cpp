#include "Source/RelativePaths.h"
#include <filesystem>

namespace fs = std::filesystem;
using llvm::StringRef;

namespace launchfix {

std::string resolvePath(StringRef Path, StringRef Folder) {
  fs::path Joined = fs::path(Folder.str()) / Path.str();
  // Folding "missing/.." can bring a link to light, so it takes two rounds.
  std::error_code Error;
  fs::path Real =
      fs::weakly_canonical(fs::weakly_canonical(Joined, Error), Error);
  return Real.empty() ? Joined.lexically_normal() : Real;
}

std::string relativePath(StringRef Path, StringRef Folder) {
  return fs::path(Path.str()).lexically_relative(Folder.str());
}

std::string shortPath(StringRef Path) {
  std::string Here = realPath(".");
  return isWithin(Path, Here) ? relativePath(Path, Here) : Path.str();
}

} // namespace launchfix
