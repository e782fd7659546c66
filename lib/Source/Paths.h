// Arithmetic on paths, which the front end keeps as absolute strings.

#ifndef LAUNCHFIX_SOURCE_PATHS_H
#define LAUNCHFIX_SOURCE_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace launchfix {

/// Path as seen from Folder: Path itself if it is absolute.
std::string joinPath(llvm::StringRef Folder, llvm::StringRef Path);

/// Absolute, with links resolved if Path exists on the disk itself.
std::string realPath(llvm::StringRef Path);

/// Whether Path is Folder or lies under it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// The folders that hold Path, nearest first, up to and including Root. For a
/// path outside Root, only the nearest.
std::vector<llvm::StringRef> foldersAbove(llvm::StringRef Path,
                                          llvm::StringRef Root);

/// How far one file is from another. Leaving a folder counts for more than any
/// descent, because a project keeps its own files together.
struct Distance {
  unsigned Up = 0;
  unsigned Down = 0;
  bool operator<(const Distance &Other) const {
    return Up != Other.Up ? Up < Other.Up : Down < Other.Down;
  }
};
Distance distance(llvm::StringRef From, llvm::StringRef To);

} // namespace launchfix

#endif
