// Which block and grid to recommend for a kernel.

#ifndef LAUNCHFIX_GPU_SIZING_H
#define LAUNCHFIX_GPU_SIZING_H

#include "Gpu/Calculator.h"
#include "Gpu/Target.h"

namespace launchfix {

struct BestBlocks {
  double Fraction = 0;
  /// The multiples of a warp that reach Fraction; empty if none can launch.
  std::vector<int> Sizes;
};

/// Whatever Kernel.Threads is.
BestBlocks bestBlocks(const Architecture &Arch, const Demand &Kernel);

/// The multiples of a warp: powers of two first, and then by nearness to 256.
std::vector<int> blockSizesByPreference();

/// The block that launchfix.cuh picks, unless one of the best would double its
/// occupancy. 0 if none can launch.
int recommendedBlock(const Architecture &Arch, const Demand &Kernel);

struct GridAdvice {
  /// Gives each item a thread.
  uint64_t Covering = 0;
  /// The blocks that the device holds at once, and the grid for a grid-stride
  /// loop. Both are 0 where the number of multiprocessors is unknown.
  uint64_t Wave = 0;
  uint64_t Striding = 0;
};

/// Block must have threads.
GridAdvice recommendedGrid(const Target &Gpu, const Demand &Block,
                           uint64_t Items);

} // namespace launchfix

#endif
