// k<<<(n + 31) / 32, 32>>>

#include "Cost/Steps.h"
#include "Rules/Amounts.h"
#include "Rules/Checks.h"

namespace launchfix {

/// A GPU of 32 multiprocessors holds this many blocks at once, however small.
static constexpr int64_t ResidentBlocks = 512;

bool sharesShapeWithHeavy(const Instance &Launch) {
  const launchfix::Launch &Own = *Launch.Source;
  return llvm::any_of(Own.Host->Launches, [&](const LaunchValues &Values) {
    if (Values.IsInCallee || Values.OpenCl ||
        Values.Block != Own.Values->Block ||
        Values.Grid[0].believed() != Own.Values->Grid[0].believed())
      return false;
    const launchfix::Launch Beside{Own.In, &Own.In->Sites[Values.Site], &Values,
                                   Own.Host};
    const Instance Other = Instance(*Launch.Code, Beside).believed();
    return Other.Kernel &&
           hasHeavyItems(Other, findMapping(Other), OpenLoops::Short);
  });
}

Complaint checkSmallBlock(const Instance &Launch, const Mapping &Shape) {
  if (known(Launch.threadsPerBlock()) != WarpSize ||
      known(Launch.blocks()) == 1 ||
      knownWork(Launch, Shape).value_or(INT64_MAX) <= MuchWork)
    return std::nullopt;
  // Larger blocks start sooner, which long items do not notice. A few of those
  // would also reach fewer multiprocessors.
  const bool AreFew =
      known(Launch.blocks()).value_or(INT64_MAX) <= ResidentBlocks;
  if (hasHeavyItems(Launch, Shape,
                    AreFew ? OpenLoops::Long : OpenLoops::Short) ||
      sharesShapeWithHeavy(Launch))
    return std::nullopt;
  return "blocks of 32 threads fill at most half of a multiprocessor; size the "
         "block from the kernel's occupancy";
}

} // namespace launchfix
