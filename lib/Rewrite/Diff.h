// Prints changes as a patch for `git apply`.

#ifndef LAUNCHFIX_REWRITE_DIFF_H
#define LAUNCHFIX_REWRITE_DIFF_H

#include "Rewrite/FileChange.h"

namespace launchfix {

/// Paths are relative to Root.
void printDiff(llvm::ArrayRef<FileChange> Changes, llvm::StringRef Root,
               llvm::raw_ostream &Out);

} // namespace launchfix

#endif
