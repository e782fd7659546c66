// --pre-commit: stops a commit that holds only part of what launchfix wrote.
//
// A hook sees the staged files alone, and half of a fix can look like code that
// needs none. So a fix that spans files is noted, under .git, when it is made.

#ifndef LAUNCHFIX_DRIVER_COMMITCHECK_H
#define LAUNCHFIX_DRIVER_COMMITCHECK_H

#include "Driver/Plan.h"
#include "Rewrite/WriteFixes.h"

namespace launchfix {

/// Does nothing outside a git repository.
void noteSpanningFixes(const Plan &Result, const Written &Done,
                       llvm::StringRef Root);

/// A file that the commit needs, and why.
using Omissions = std::map<std::string, std::string>;

/// Files are those that the hook was given.
llvm::Expected<Omissions> findOmissions(FileSystem &FS,
                                        llvm::ArrayRef<std::string> Files,
                                        const ProjectLayout &Project,
                                        const Written &Done,
                                        llvm::StringRef Root);

} // namespace launchfix

#endif
