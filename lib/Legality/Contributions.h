// Whether what the blocks of a reduction contribute to each place in global
// memory comes to the same on any grid.

#ifndef LAUNCHFIX_LEGALITY_CONTRIBUTIONS_H
#define LAUNCHFIX_LEGALITY_CONTRIBUTIONS_H

#include "Legality/RunBlock.h"

namespace launchfix {

/// That may rest on counts which stay within an int. The result is the most
/// that one item adds to any of those, and 0 if there is none.
OrRefusal<int64_t> checkContributions(const Instance &Launch,
                                      const Mapping &Shape,
                                      const BlockRun &Run);

} // namespace launchfix

#endif
