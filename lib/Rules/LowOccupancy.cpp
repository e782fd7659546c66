#include "Rules/LowOccupancy.h"
#include "Gpu/Sizing.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchfix {

std::vector<Finding> checkLowOccupancy(const Target &Gpu,
                                       const LaunchFigures &Launch) {
  const std::optional<Demand> Block = Launch.now(*Gpu.Arch);
  if (!Block)
    return {};
  const Occupancy Now = calculateOccupancy(*Gpu.Arch, *Block);
  // Too many threads show without a compiler, and are reported already.
  if (Now.Blocks == 0 && Now.limiter().Of == Resource::Warps)
    return {};
  if (Now.Blocks == 0)
    return {{Rule::InvalidLaunch, formatv("this launch fails on {0}: {1}",
                                          Gpu.name(), Now.limiter().Obstacle)}};
  if (!Launch.DynamicShared)
    return {};

  for (int Size : blockSizesByPreference())
    if (const Occupancy Then =
            calculateOccupancy(*Gpu.Arch, Block->withThreads(Size));
        Then.Warps >= 2 * Now.Warps)
      return {{Rule::LowOccupancy,
               formatv("blocks of {0} reach {1} occupancy on {2}, limited by "
                       "{3}; blocks of {4}{5} would reach {6}",
                       Block->Threads, percent(Now.Fraction), Gpu.name(),
                       nameOf(Now.limiter().Of), Size,
                       Block->shared() ? " with the same shared memory" : "",
                       percent(Then.Fraction))}};
  return {};
}

} // namespace launchfix
