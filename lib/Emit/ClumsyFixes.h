// The safe fixes that would leave worse code than a hard-coded block is.

#ifndef LAUNCHFIX_EMIT_CLUMSYFIXES_H
#define LAUNCHFIX_EMIT_CLUMSYFIXES_H

#include "Legality/Instance.h"

namespace launchfix {

/// Says what is clumsy, and how the user can make way for a plain fix.
Objection findClumsiness(const Instance &Launch);

} // namespace launchfix

#endif
