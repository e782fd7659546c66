#ifndef LAUNCHFIX_RULES_LONGREDUCTION_H
#define LAUNCHFIX_RULES_LONGREDUCTION_H

#include "Legality/Instance.h"

namespace launchfix {

/// Whether a launch of one block combines many items into a few results. No
/// fix may exist, but it is slow, and a grid could do the same.
bool isLongReduction(const Instance &Launch);

} // namespace launchfix

#endif
