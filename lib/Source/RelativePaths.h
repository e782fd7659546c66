// Between the absolute paths kept here, and the relative ones of #include
// lines, diffs and messages.

#ifndef LAUNCHFIX_SOURCE_RELATIVEPATHS_H
#define LAUNCHFIX_SOURCE_RELATIVEPATHS_H

#include "Source/Paths.h"

namespace launchfix {

/// Path as seen from Folder, with links resolved as far as it exists.
std::string resolvePath(llvm::StringRef Path, llvm::StringRef Folder);

/// The way from Folder to Path, through ".." where it must.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);

/// Path for a message: relative if it is under the current folder.
std::string shortPath(llvm::StringRef Path);

} // namespace launchfix

#endif
