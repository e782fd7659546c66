// A rough measure of how long one item takes. It guides findings and hints, and
// no proof may rest on it.

#ifndef LAUNCHFIX_COST_STEPS_H
#define LAUNCHFIX_COST_STEPS_H

#include "Legality/Mapping.h"

namespace launchfix {

/// What to take a loop for whose length is decided at run time.
enum class OpenLoops { Long, Short };

/// How often one item runs the body of a loop.
double timesPerItem(const Instance &Launch, const Mapping &Shape, LoopId Within,
                    OpenLoops Guess = OpenLoops::Long);

/// Whether an item takes so many accesses, branches and turns of a loop that
/// the kernel outlasts its own launch, however few items there are.
bool hasHeavyItems(const Instance &Launch, const Mapping &Shape,
                   OpenLoops Guess = OpenLoops::Long);

} // namespace launchfix

#endif
