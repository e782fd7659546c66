// Which shared memory a block has surely written when it comes to a read.

#ifndef LAUNCHFIX_LEGALITY_SHAREDFILL_H
#define LAUNCHFIX_LEGALITY_SHAREDFILL_H

#include "Legality/Mapping.h"

namespace launchfix {

/// Whether Read is of a place that was written earlier in the same turn of the
/// loop Item, by any thread of the block.
bool isFilled(const Instance &Launch, const Mapping &Shape, const Effect &Read,
              LoopId Item);

/// The counter of a loop that takes the block's threads through 0, 1, 2 and so
/// on; else null.
Atom blockCounter(const Instance &Launch, LoopId Id);

} // namespace launchfix

#endif
