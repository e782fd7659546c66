// Which files are fit to be parsed.

#ifndef LAUNCHFIX_PROJECT_READSOURCE_H
#define LAUNCHFIX_PROJECT_READSOURCE_H

#include "Source/FileSystem.h"
#include "llvm/Support/Error.h"

namespace launchfix {

/// The text of one of the user's files, or why it cannot be parsed, in words
/// that follow the file's name.
llvm::Expected<std::string> readSource(FileSystem &FS, llvm::StringRef Path);

} // namespace launchfix

#endif
