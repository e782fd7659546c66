// The variables of a Makefile, and their expansion.

#ifndef LAUNCHFIX_PROJECT_MAKEVARIABLES_H
#define LAUNCHFIX_PROJECT_MAKEVARIABLES_H

#include "Source/FileSystem.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include <string>
#include <vector>

namespace launchfix {

/// In an expansion, these stand for text that only running a command could
/// tell, and after a value that rests on a guess at a conditional.
constexpr char UnknownMark = '\1', GuessMark = '\2';
bool hasMarks(llvm::StringRef Text);
std::string withoutMarks(llvm::StringRef Text);

/// Like find_first_of, but passes over whatever is in brackets.
size_t findOutsideBrackets(llvm::StringRef Text, llvm::StringRef Wanted);
llvm::SmallVector<llvm::StringRef> wordsOf(llvm::StringRef Text);
/// What the `%` of Pattern stands for, if Word matches.
std::optional<llvm::StringRef> matchPattern(llvm::StringRef Pattern,
                                            llvm::StringRef Word);

struct Assignment {
  std::string Name;
  /// What stands before the `=`: "", ":", "?", "+" or "!".
  std::string Operator;
  std::string Value;
  /// As `override` or the command line gives it.
  bool Overrides = false;
};

class MakeVariables {
public:
  /// Folder is where make would run.
  MakeVariables(FileSystem &FS, llvm::StringRef Folder);

  void assign(const Assignment &Given);
  /// Notes that an assignment which was passed over may have been made.
  void doubt(llvm::StringRef Name);
  std::string expand(llvm::StringRef Text);

  /// What $(eval ...) was given, and has yet to be read.
  std::vector<std::string> Evaluated;

private:
  struct Variable {
    std::string Value;
    bool IsExpanded = false, Overrides = false;
  };

  std::string reference(llvm::StringRef Inside);
  std::string valueOf(const std::string &Name);

  // MakeFunctions.cpp
  std::string call(llvm::StringRef Function, llvm::StringRef Arguments);
  std::string control(llvm::StringRef Function,
                      llvm::ArrayRef<llvm::StringRef> Parts);
  std::string expandWith(llvm::StringRef Text,
                         llvm::ArrayRef<Assignment> Locals);

  static constexpr size_t MaxValueBytes = 256 << 10;
  FileSystem &FS;
  std::string Folder;
  llvm::StringMap<Variable> Values;
  /// Together they end expansions that are circular or explosive.
  llvm::StringSet<> Expanding;
  unsigned Depth = 0;
  size_t BytesLeft = 8 << 20;
};

} // namespace launchfix

#endif
