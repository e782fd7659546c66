// The first pass of make: assignments, conditionals, includes and rules.

#ifndef LAUNCHFIX_PROJECT_MAKERULES_H
#define LAUNCHFIX_PROJECT_MAKERULES_H

#include "Project/MakeVariables.h"

namespace launchfix {

struct MakeRule {
  std::vector<std::string> Targets, Prerequisites;
  /// As it is written.
  std::vector<std::string> Recipe;
  /// Of a line such as `a.o: FLAGS += -g`.
  std::optional<Assignment> Specific;
};

struct MakeRules {
  MakeVariables Variables;
  std::vector<MakeRule> Rules;
  /// Settings for make's command line, each of which turns some conditional.
  std::vector<Assignment> Switches;
  /// The macros that a -D names under a conditional which had to be guessed.
  std::vector<std::string> UnknownMacros;
  /// Whether a file that make needs was missing.
  bool IsIncomplete = false;
};

/// Folder is where make would run, with Settings on its command line.
MakeRules readMakeRules(FileSystem &FS, llvm::StringRef Text,
                        llvm::StringRef Folder,
                        llvm::ArrayRef<Assignment> Settings = {});

} // namespace launchfix

#endif
