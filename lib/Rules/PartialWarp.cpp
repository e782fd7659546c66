// k<<<(n + 99) / 100, 100>>>

#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

Complaint checkPartialWarp(const Instance &Launch, const Mapping &) {
  int64_t Threads = known(Launch.threadsPerBlock()).value_or(1);
  if (Threads == 1 || Threads % WarpSize == 0)
    return std::nullopt;
  return llvm::formatv(
      "a block of {0} threads is not whole warps, so {0} of {1} lanes do work; "
      "size the block from the kernel's occupancy",
      Threads, llvm::alignTo(Threads, WarpSize));
}

} // namespace launchfix
