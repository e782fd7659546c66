// k<<<(n + 31) / 32, 32>>>

#include "Cost/Steps.h"
#include "Rules/Amounts.h"
#include "Rules/Checks.h"

namespace launchfix {

/// A GPU of 32 multiprocessors holds this many blocks at once, however small.
static constexpr int64_t ResidentBlocks = 512;

Complaint checkSmallBlock(const Instance &Launch, const Mapping &Shape) {
  if (known(Launch.threadsPerBlock()) != WarpSize ||
      known(Launch.blocks()) == 1 ||
      knownWork(Launch, Shape).value_or(INT64_MAX) <= MuchWork)
    return std::nullopt;
  // Larger blocks would put such items on fewer multiprocessors.
  if (known(Launch.blocks()).value_or(INT64_MAX) <= ResidentBlocks &&
      hasHeavyItems(Launch, Shape))
    return std::nullopt;
  return "blocks of 32 threads fill at most half of a multiprocessor; size the "
         "block from the kernel's occupancy";
}

} // namespace launchfix
