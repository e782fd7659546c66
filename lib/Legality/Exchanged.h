#ifndef LAUNCHFIX_LEGALITY_EXCHANGED_H
#define LAUNCHFIX_LEGALITY_EXCHANGED_H

#include "Legality/Instance.h"

namespace launchfix {

/// Why the kernel of Edited, with x and y exchanged in it and in all that it
/// calls, is not that of Original.
Objection checkExchanged(const Instance &Original, const Instance &Edited);

} // namespace launchfix

#endif
