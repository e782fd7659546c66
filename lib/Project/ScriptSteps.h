// A script as commands and their words, whatever its language, with its simple
// variables filled in.

#ifndef LAUNCHFIX_PROJECT_SCRIPTSTEPS_H
#define LAUNCHFIX_PROJECT_SCRIPTSTEPS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace launchfix {

struct ScriptStep {
  std::string Text;
  /// Where it runs.
  std::string Folder;
  /// A variable gives each value that it may have, or else stays as `${NAME}`.
  std::vector<std::string> Words;
  /// False if it only lists words, as an assignment or the head of a rule does.
  bool IsCommand = true;
  /// The targets of the rule in whose recipe it is.
  std::vector<std::string> Makes;
};

/// CMake's own build folder.
constexpr llvm::StringLiteral BinaryFolder = "${BINARY_DIR}";

bool isCMake(llvm::StringRef Script);

/// Word as a path from Folder. Most words are none, so the disk is not asked.
std::string spelledPath(llvm::StringRef Word, llvm::StringRef Folder);

std::vector<ScriptStep> stepsOf(llvm::StringRef Script, llvm::StringRef Text,
                                llvm::StringRef Root);

} // namespace launchfix

#endif
