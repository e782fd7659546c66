// Turns files and folders into the list of files to look at.

#ifndef LAUNCHFIX_PROJECT_FINDSOURCES_H
#define LAUNCHFIX_PROJECT_FINDSOURCES_H

#include "Source/FileSystem.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace launchfix {

/// The nearest folder at or above Path that holds .git; where there is none,
/// the current folder. Absolute, with links resolved.
std::string findRepositoryRoot(FileSystem &FS, llvm::StringRef Path);

/// Whether File has the name of a CUDA file, or is other code with a launch.
bool isToLint(FileSystem &FS, llvm::StringRef File);

/// Each file among Arguments, and under each folder the sources and headers to
/// lint that git does not ignore: absolute, with links resolved, sorted, each
/// once. An argument that is missing or unreadable is an error.
llvm::Expected<std::vector<std::string>>
findSources(FileSystem &FS, llvm::ArrayRef<std::string> Arguments);

/// Every regular file under Root that git does not ignore, in the same form.
std::vector<std::string> listRepository(FileSystem &FS, llvm::StringRef Root);
/// Those that git ignores too, but for installed Python and npm packages.
std::vector<std::string> listWithIgnored(FileSystem &FS, llvm::StringRef Root);

/// The links to files under Root that git does not ignore, unresolved.
std::vector<std::string> listLinks(FileSystem &FS, llvm::StringRef Root);

} // namespace launchfix

#endif
