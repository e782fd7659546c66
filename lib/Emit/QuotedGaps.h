// A macro may turn its argument into a string. That string has a space wherever
// the argument has any, so the layout of a fix must neither add nor remove one.

#ifndef LAUNCHFIX_EMIT_QUOTEDGAPS_H
#define LAUNCHFIX_EMIT_QUOTEDGAPS_H

#include "Source/Tokens.h"
#include <string>

namespace launchfix {

/// For each token, whether the gap before it may end up in a string. Macros are
/// the user's, in order. One that is handed a launch is known to quote nothing.
std::vector<bool> findQuotedGaps(llvm::ArrayRef<Token> Tokens,
                                 llvm::ArrayRef<std::string> Macros);

} // namespace launchfix

#endif
