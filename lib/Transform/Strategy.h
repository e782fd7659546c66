// What a fix makes of a kernel that handles one item a thread.

#ifndef LAUNCHFIX_TRANSFORM_STRATEGY_H
#define LAUNCHFIX_TRANSFORM_STRATEGY_H

namespace launchfix {

enum class Strategy {
  /// Leaves it so, and starts a thread for each item.
  Occupancy,
  /// Turns it into grid-stride loops.
  GridStride,
};

} // namespace launchfix

#endif
