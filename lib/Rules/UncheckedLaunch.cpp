// k<<<grid, block>>>(x); with no cudaGetLastError() after it

#include "Rules/Hazards.h"

namespace launchfix {

MaybeHazard checkUncheckedLaunch(Arrival &On) {
  if (!findExample(On, 1, Sizes::Known))
    return std::nullopt;
  for (auto [Index, Call] : llvm::enumerate(On.Host.Calls))
    // Code that is not followed may be the check.
    if (Index >= On.Values.CallsBefore &&
        llvm::is_contained({"", "cudaGetLastError", "cudaPeekAtLastError"},
                           Call.Name))
      return std::nullopt;
  return Hazard{"nothing asks whether the launch failed, in which case the "
                "kernel never runs; check cudaGetLastError() after it"};
}

} // namespace launchfix
