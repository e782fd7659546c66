// A function that holds a launch is often called from another file, with sizes
// that work. Those callers can excuse a finding, and no proof rests on them.

#ifndef LAUNCHFIX_DRIVER_OTHERCALLERS_H
#define LAUNCHFIX_DRIVER_OTHERCALLERS_H

#include "Legality/Instance.h"

namespace launchfix {

/// Launch as it is in each other source that is seen to call Root, a function
/// that comes to it. Empty if there are too many sources to parse.
std::vector<Instance> inOtherCallers(const Instance &Launch,
                                     const Function &Root);

} // namespace launchfix

#endif
