// k<<<(n + 99) / 100, 100>>>

#include "Cost/Accesses.h"
#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// A loss of one lane in this many is within the noise of a timing.
static constexpr int64_t NegligibleShare = 64;

/// Only a warp that reads or writes along rows suffers from starting mid-row.
static bool mostlyLooksUp(const Instance &Launch, const Mapping &Shape) {
  double Lookups = 0, Others = 0;
  for (const Traffic &Each : findAccesses(Launch, Shape))
    (Each.Is->isFetch() ? Lookups : Others) += Each.Times;
  return Lookups > Others;
}

Complaint checkPartialWarp(const Instance &Launch, const Mapping &Shape) {
  int64_t Threads = known(Launch.threadsPerBlock()).value_or(1);
  if (Threads == 1 || Threads % WarpSize == 0)
    return std::nullopt;
  const int64_t Lanes = llvm::alignTo(Threads, WarpSize);
  if ((Lanes - Threads) * NegligibleShare < Lanes &&
      mostlyLooksUp(Launch, Shape))
    return std::nullopt;
  return llvm::formatv(
      "a block of {0} threads is not whole warps, so {0} of {1} lanes do work; "
      "size the block from the kernel's occupancy",
      Threads, Lanes);
}

} // namespace launchfix
