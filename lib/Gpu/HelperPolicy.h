// What launchfix.cuh would choose, worked out with no GPU: its own policy runs
// here on the calculator's answers, so that the two cannot drift apart.

#ifndef LAUNCHFIX_GPU_HELPERPOLICY_H
#define LAUNCHFIX_GPU_HELPERPOLICY_H

#include "Gpu/Calculator.h"

namespace launchfix {

/// The block for one-dimensional work that is large enough to fill the GPU,
/// without tuning; 0 if none can launch. IsLight is the option light().
int helperBlock(const Architecture &Arch, const Demand &Kernel,
                bool IsLight = false);

/// The grid of a stride loop, in waves of AtOnce threads.
uint64_t helperWaves(uint64_t Items, uint64_t AtOnce);

} // namespace launchfix

#endif
