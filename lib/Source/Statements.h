// The statements of a text, as far as its brackets show them.

#ifndef LAUNCHFIX_SOURCE_STATEMENTS_H
#define LAUNCHFIX_SOURCE_STATEMENTS_H

#include "Source/Tokens.h"

namespace launchfix {

class Statements {
public:
  explicit Statements(llvm::StringRef Text);

  /// The statement or declaration at Offset, with the blocks that belong to it.
  /// Inside parentheses, that is the one which holds them. A directive has
  /// none.
  llvm::ArrayRef<Token> around(unsigned Offset) const;

private:
  std::vector<Token> Tokens;
  std::vector<size_t> Enclosing;
};

} // namespace launchfix

#endif
