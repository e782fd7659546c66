// k<<<blocks, 2048>>>

#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

static constexpr std::array<int64_t, 3> MaxBlock{1024, 1024, 64};
static constexpr std::array<int64_t, 3> MaxGrid{INT32_MAX, 65535, 65535};

static std::string whyInvalid(const Instance &Launch) {
  for (unsigned D : Dimensions)
    for (auto [Size, Limit, Name] :
         {std::tuple(Launch.Block[D], MaxBlock[D], Builtin::BlockDim),
          std::tuple(Launch.Grid[D], MaxGrid[D], Builtin::GridDim)}) {
      int64_t Value = known(Size).value_or(1);
      if (Value < 1)
        return llvm::formatv("{0} is {1}", Geometry{Name, D}.name(), Value);
      if (Value > Limit && Limit != MaxThreads)
        return llvm::formatv("{0} is {1}, above its limit of {2}",
                             Geometry{Name, D}.name(), Value, Limit);
    }
  int64_t Threads = 1;
  for (Sym Size : Launch.Block)
    Threads *= std::min<int64_t>(known(Size).value_or(1), 1 << 20);
  Threads = known(Launch.threadsPerBlock()).value_or(Threads);
  if (Threads > MaxThreads)
    return llvm::formatv("a block of {0} threads is above the limit of {1}",
                         Threads, MaxThreads);
  int64_t Bound = Launch.Kernel ? Launch.Kernel->MaxThreads : 0;
  if (Bound > 0 && Threads > Bound)
    return llvm::formatv("a block of {0} threads is above the kernel's "
                         "__launch_bounds__ of {1}",
                         Threads, Bound);
  return "";
}

Complaint checkInvalidLaunch(const Instance &Launch) {
  std::string Why = whyInvalid(Launch);
  if (Why.empty())
    return std::nullopt;
  return Why + ", so the launch fails and the kernel never runs; choose a "
               "shape within the limits";
}

} // namespace launchfix
