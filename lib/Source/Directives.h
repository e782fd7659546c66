// The directives of a file and how they nest, read without preprocessing, and
// so in the branches that a parse skips too.

#ifndef LAUNCHFIX_SOURCE_DIRECTIVES_H
#define LAUNCHFIX_SOURCE_DIRECTIVES_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace launchfix {

struct DirectiveLine {
  /// "include", "ifndef"...
  llvm::StringRef Name;
  /// The word after Name; for an #include, the path without its delimiters.
  llvm::StringRef Operand;
  /// From the first token after Name to the last.
  llvm::StringRef Rest;
  /// The start of the next line.
  unsigned End = 0;
  /// Where the conditional branch that the next line is in ends.
  unsigned BranchEnd = 0;
  bool IsInBraces = false;
  /// Whether nothing but comments and directives comes before it.
  bool IsLeading = false;
  /// Whether there is code between it and the directive before.
  bool FollowsCode = false;

  bool opensGroup() const { return Name.starts_with("if"); }
  /// #else, #elif, #elifdef or #elifndef.
  bool isElse() const { return Name.starts_with("el"); }
};

struct Outline {
  std::vector<DirectiveLine> Directives;
  /// The first line after the byte order mark and the opening comment.
  unsigned Start = 0;
  /// Whether there is code after the last directive.
  bool EndsInCode = false;
};

Outline outline(llvm::StringRef Text);

/// The operand of all that looks like an #include, in comments and strings too.
/// Nothing is lexed, so it is quick enough for every file of a repository.
std::vector<llvm::StringRef> possibleIncludes(llvm::StringRef Text);

/// The identifiers in a condition, but for `defined`.
std::vector<std::string> identifiersIn(llvm::StringRef Condition);

} // namespace launchfix

#endif
