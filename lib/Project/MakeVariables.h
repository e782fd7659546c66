// The variables of a Makefile, and their expansion.

#ifndef LAUNCHFIX_PROJECT_MAKEVARIABLES_H
#define LAUNCHFIX_PROJECT_MAKEVARIABLES_H

#include "llvm/ADT/StringSet.h"
#include <string>

namespace launchfix {

/// Like find_first_of, but passes over whatever is in brackets.
size_t findOutsideBrackets(llvm::StringRef Text, llvm::StringRef Wanted);

class MakeVariables {
public:
  /// Folder is where make would run.
  explicit MakeVariables(llvm::StringRef Folder);

  /// Operator is what stands before the `=`: "", ":", "?", "+" or "!".
  void assign(llvm::StringRef Name, llvm::StringRef Operator,
              llvm::StringRef Value);

  std::string expand(llvm::StringRef Text);

private:
  std::string reference(llvm::StringRef Inside);
  std::string call(llvm::StringRef Function, llvm::StringRef Arguments);

  std::string Folder;
  llvm::StringMap<std::string> Values;
  /// Together they end expansions that are circular or explosive.
  llvm::StringSet<> Expanding;
  unsigned Depth = 0;
  size_t BytesLeft = 8 << 20;
};

} // namespace launchfix

#endif
