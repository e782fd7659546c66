// How the brackets of a text nest.

#ifndef LAUNCHFIX_SOURCE_BRACKETS_H
#define LAUNCHFIX_SOURCE_BRACKETS_H

#include "Source/Tokens.h"

namespace launchfix {

constexpr size_t NoBracket = -1;
/// For each token, the innermost `(`, `[`, `{` or `<<<` around it. A closing
/// bracket counts as inside.
std::vector<size_t> enclosingBrackets(llvm::ArrayRef<Token> Tokens);

} // namespace launchfix

#endif
