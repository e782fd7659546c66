// The user's files are read through one virtual file system, which is handed
// down, so that a run can look at texts that are not on the disk. Only writing,
// the cache and the search for tools go to the disk itself.

#ifndef LAUNCHFIX_SOURCE_FILESYSTEM_H
#define LAUNCHFIX_SOURCE_FILESYSTEM_H

#include "llvm/Support/VirtualFileSystem.h"
#include <optional>
#include <string>

namespace launchfix {

using FileSystem = llvm::vfs::FileSystem;

// These follow links.
bool isRegularFile(FileSystem &FS, const llvm::Twine &Path);
bool isFolder(FileSystem &FS, const llvm::Twine &Path);

/// None if Path is unreadable, or no regular file: a pipe might never end.
std::optional<std::string> readRegularFile(FileSystem &FS,
                                           const llvm::Twine &Path);

/// Absolute, with links resolved if Path exists.
std::string realPath(FileSystem &FS, llvm::StringRef Path);

} // namespace launchfix

#endif
