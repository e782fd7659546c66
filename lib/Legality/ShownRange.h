// Whether a kernel rounds as it did, once an edit has changed what the compiler
// knows of the built-in variables. It may then work out a value ahead, or
// remove a test that stood between a product and its sum.

#ifndef LAUNCHFIX_LEGALITY_SHOWNRANGE_H
#define LAUNCHFIX_LEGALITY_SHOWNRANGE_H

#include "Legality/Instance.h"

namespace launchfix {

/// For an edit that spells out the length of Old's block, as `i % 3` does.
Objection checkRoundingInShownBlock(const Instance &Old);

/// For an edit that puts the global index, which may have 64 bits, in place of
/// a built-in variable.
Objection checkRoundingOfWiderIndex(const Instance &Old);

} // namespace launchfix

#endif
