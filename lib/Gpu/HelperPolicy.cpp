#include "Gpu/HelperPolicy.h"

namespace launchfix {
namespace offline {

// What the two parts below take from CUDA and from the rest of the helper.
struct dim3 {
  unsigned x, y, z;
};
using cudaStream_t = void *;
enum : unsigned { WarpThreads = WarpSize };

#include "Runtime/parts/Work.inc"

struct Fit {
  const Architecture &Arch;
  Demand Kernel;
  unsigned Multiprocessors, Registers, MostThreads;

  Wide resident(Wide Threads) const {
    return calculateOccupancy(Arch, Kernel.withThreads(Threads)).Blocks;
  }
};

#include "Runtime/parts/Policy.inc"

} // namespace offline

HelperChoice helperChoice(const Architecture &Arch, const Demand &Kernel,
                          bool IsUneven) {
  // A kernel whose registers are not given is not thereby a very light one.
  constexpr unsigned Typical = 32;
  offline::Fit Gpu{Arch, Kernel, 1,
                   Kernel.Registers ? unsigned(Kernel.Registers) : Typical,
                   unsigned(Kernel.MaxThreads)};
  while (Gpu.MostThreads > 0 && !Gpu.resident(Gpu.MostThreads))
    Gpu.MostThreads = (Gpu.MostThreads - 1) / WarpSize * WarpSize;

  offline::Request Launch;
  Launch.add(offline::Integer(1 << 24));
  Launch.IsUneven = IsUneven;
  const offline::Choice Wish = offline::defaultChoice(Launch, Gpu);
  return {int(std::min(Wish.Threads, Gpu.MostThreads)), int(Wish.Waves)};
}

} // namespace launchfix
