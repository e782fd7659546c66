// What launchfix.cuh would choose, worked out with no GPU: its own policy runs
// here on the calculator's answers, so that the two cannot drift apart.

#ifndef LAUNCHFIX_GPU_HELPERPOLICY_H
#define LAUNCHFIX_GPU_HELPERPOLICY_H

#include "Gpu/Calculator.h"

namespace launchfix {

struct HelperChoice {
  /// 0 if no block can launch.
  int Threads;
  /// The grid of a stride loop, in waves.
  int Waves;
};

/// For one-dimensional work that is large enough to fill the GPU, without
/// tuning. IsUneven is the helper's option uneven().
HelperChoice helperChoice(const Architecture &Arch, const Demand &Kernel,
                          bool IsUneven = false);

} // namespace launchfix

#endif
