// The rule that takes a kernel's registers and a device to see.

#ifndef LAUNCHFIX_RULES_LOWOCCUPANCY_H
#define LAUNCHFIX_RULES_LOWOCCUPANCY_H

#include "Gpu/LaunchFigures.h"
#include "Gpu/Target.h"
#include "Rules/Rule.h"

namespace launchfix {

/// The findings for a launch whose figures are known as far as they can be.
/// One that fits not a single block is an invalid launch instead.
std::vector<Finding> checkLowOccupancy(const Target &Gpu,
                                       const LaunchFigures &Launch);

} // namespace launchfix

#endif
