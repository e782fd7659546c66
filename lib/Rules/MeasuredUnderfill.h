// underfilled-grid, where a profile says what the source cannot: how many
// blocks there were, on what GPU, and how long they took.

#ifndef LAUNCHFIX_RULES_MEASUREDUNDERFILL_H
#define LAUNCHFIX_RULES_MEASUREDUNDERFILL_H

#include "Gpu/Profile.h"
#include "Rules/Rule.h"

namespace launchfix {

/// How a launch that ran with Shapes left multiprocessors idle, whether or not
/// that can be helped; empty if it did not.
std::string describeIdleness(llvm::ArrayRef<ProfiledShape> Shapes);

/// Adds to Found what the Shapes that one launch ran with show. Strides is
/// whether its kernel has work for any number of threads.
void addMeasuredUnderfill(llvm::ArrayRef<ProfiledShape> Shapes, bool Strides,
                          std::vector<Finding> &Found);

} // namespace launchfix

#endif
