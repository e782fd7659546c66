// The lines and commands of a build script, in any of their languages.

#ifndef LAUNCHFIX_PROJECT_SCRIPTCOMMANDS_H
#define LAUNCHFIX_PROJECT_SCRIPTCOMMANDS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace launchfix {

/// Whether any line of File may be a step of a build. Other files, such as a
/// workflow or a Dockerfile, only quote some commands.
bool isAllSteps(llvm::StringRef File, llvm::StringRef Text);

bool namesCompiler(llvm::StringRef Text);

/// Whether Command has the compiler as a word, and not in a setting's name.
bool runsCompiler(llvm::StringRef Command);

/// Joined where they end in a backslash, and without their comments.
std::vector<llvm::StringRef> linesOf(llvm::StringRef Script);

llvm::SmallVector<llvm::StringRef> commandsOf(llvm::StringRef Line);

} // namespace launchfix

#endif
