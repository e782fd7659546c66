// k<<<(n + 31) / 32, 32>>>

#include "Rules/Amounts.h"
#include "Rules/Checks.h"

namespace launchfix {

Complaint checkSmallBlock(const Instance &Launch, const Mapping &Shape) {
  if (known(Launch.threadsPerBlock()) != WarpSize ||
      known(Launch.blocks()) == 1 ||
      knownWork(Launch, Shape).value_or(INT64_MAX) <= MuchWork)
    return std::nullopt;
  return "blocks of 32 threads fill at most half of a multiprocessor; size the "
         "block from the kernel's occupancy";
}

} // namespace launchfix
