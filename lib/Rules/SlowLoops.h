// Loops that make a launch plainly slow, although no recogniser may know them
// and no fix may exist. These tests are loose, and no proof rests on them.

#ifndef LAUNCHFIX_RULES_SLOWLOOPS_H
#define LAUNCHFIX_RULES_SLOWLOOPS_H

#include "Legality/Instance.h"

namespace launchfix {

/// Whether a loop goes on for more turns the fewer blocks there are along
/// Dimension, and is not known to be short under this launch.
bool loopsOverGrid(const Instance &Launch, unsigned Dimension);

/// Whether there are such loops, each with few turns, and in no nest of loops.
bool stridesBriefly(const Instance &Launch);

/// Whether a thread may go through several items in a loop.
bool loopsOverItems(const Instance &Launch);

/// Whether a loop over the grid seems to take its step from the data: it keeps
/// a running value for each column, or reads its end from memory.
bool stridesByLayout(const Instance &Launch);

/// Whether a loop over the grid writes, for each item, to a place in device
/// memory that belongs to its block and not to the item.
bool usesWorkspace(const Instance &Launch);

/// Whether the turns of the deepest nest of loops seem to need each other. The
/// other loops then only prepare for it.
bool isMainlySerial(const Instance &Launch);

/// Whether the one thread of a launch goes through a long array. If the length
/// is not known, a search, or a loop whose turns seem to need each other, is
/// let pass.
bool walksLongArray(const Instance &Launch);

/// Constant memory is small, and gives a warp one address at a time, so more
/// threads would not read it faster.
bool mayBeInLongArray(const Effect &E);

} // namespace launchfix

#endif
