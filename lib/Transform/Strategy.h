// What a fix makes of a kernel that handles one item a thread.

#ifndef LAUNCHFIX_TRANSFORM_STRATEGY_H
#define LAUNCHFIX_TRANSFORM_STRATEGY_H

namespace launchfix {

enum class Strategy {
  /// Leaves it so, and starts a thread for each item.
  Occupancy,
  /// Turns it into grid-stride loops.
  GridStride,
  /// Exchanges its x and y. No user asks for this: a finding does.
  Exchange,
  /// Leaves it and its threads so, and changes only their blocks.
  Regroup,
};

} // namespace launchfix

#endif
