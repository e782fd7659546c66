// k<<<(n + 255) / 256, 256>>>

#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

Complaint checkHardCodedBlock(const Instance &Launch, const Mapping &Shape) {
  std::optional<int64_t> Threads = known(Launch.threadsPerBlock());
  if (std::optional<int64_t> Cap = capOf(Launch.threadsPerBlock()))
    return llvm::formatv("the block size is capped at {0}, which may not suit "
                         "another device or build; size the block from the "
                         "kernel's occupancy",
                         *Cap);
  if (!Threads || *Threads == 1 || checkPartialWarp(Launch, Shape) ||
      checkSmallBlock(Launch, Shape))
    return std::nullopt;
  return llvm::formatv(
      "the block size {0} is hard-coded, and may not suit another device or "
      "build; size the block from the kernel's occupancy",
      *Threads);
}

} // namespace launchfix
