// Whether a block may use its shared memory for one item after another.

#ifndef LAUNCHFIX_LEGALITY_SHAREDREUSE_H
#define LAUNCHFIX_LEGALITY_SHAREDREUSE_H

#include "Legality/Mapping.h"

namespace launchfix {

/// The barriers of the stride loops must be known to be convergent.
Objection checkSharedReuse(const Instance &Launch, const Mapping &Shape);

} // namespace launchfix

#endif
