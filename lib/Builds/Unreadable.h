// The text whose meaning in another build cannot be told from its tokens. A
// slice that is found from the tokens could then miss something.

#ifndef LAUNCHFIX_BUILDS_UNREADABLE_H
#define LAUNCHFIX_BUILDS_UNREADABLE_H

#include "Builds/Slice.h"

namespace launchfix {

/// Settled are the macros that the user has decided.
Objection findUnreadable(const Slice &Code, const llvm::StringSet<> &Settled);

} // namespace launchfix

#endif
