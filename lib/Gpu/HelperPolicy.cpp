#include "Gpu/HelperPolicy.h"

namespace launchfix {
namespace offline {

// What the two parts below take from CUDA and from the rest of the helper.
struct dim3 {
  unsigned x, y, z;
};
using StreamHandle_ = void *;
enum : unsigned { WarpThreads_ = WarpSize };

#include "Runtime/parts/Work.inc"

struct Fit_ {
  const Architecture &Arch;
  Demand Kernel;
  unsigned Multiprocessors_, Registers_, MostThreads_, Frame_ = 0;

  Wide_ resident_(Wide_ Threads) const {
    return calculateOccupancy(Arch, Kernel.withThreads(Threads)).Blocks;
  }
};

#include "Runtime/parts/Policy.inc"

} // namespace offline

int helperBlock(const Architecture &Arch, const Demand &Kernel, bool IsLight,
                Workload Load) {
  // A kernel whose registers are not given is not thereby a very light one.
  constexpr unsigned Typical = 32;
  offline::Fit_ Gpu{Arch, Kernel, unsigned(Load.Multiprocessors),
                    Kernel.Registers ? unsigned(Kernel.Registers) : Typical,
                    unsigned(Kernel.MaxThreads)};
  while (Gpu.MostThreads_ > 0 && !Gpu.resident_(Gpu.MostThreads_))
    Gpu.MostThreads_ = (Gpu.MostThreads_ - 1) / WarpSize * WarpSize;

  offline::Request_ Launch;
  Launch.take_(offline::Integer_(Load.Items));
  if (IsLight)
    Launch.take_(offline::Light_);
  return int(std::min<uint64_t>(offline::defaultChoice_(Launch, Gpu).Threads_,
                                Gpu.MostThreads_));
}

uint64_t helperWaves(uint64_t Items, uint64_t AtOnce) {
  return offline::waves_({}, Items, AtOnce);
}

} // namespace launchfix
