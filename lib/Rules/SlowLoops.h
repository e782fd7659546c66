// Loops that make a launch plainly slow, although no recogniser may know them
// and no fix may exist. These tests are loose, and no proof rests on them.

#ifndef LAUNCHFIX_RULES_SLOWLOOPS_H
#define LAUNCHFIX_RULES_SLOWLOOPS_H

#include "Legality/Instance.h"

namespace launchfix {

/// Whether a loop goes on for more turns the fewer blocks there are along
/// Dimension, and is not known to be short under this launch.
bool loopsOverGrid(const Instance &Launch, unsigned Dimension);

/// Whether the one thread of a launch goes through a long array. If the length
/// is not known, a loop whose turns seem to need each other is let pass.
bool walksLongArray(const Instance &Launch);

} // namespace launchfix

#endif
