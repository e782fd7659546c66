// k<<<rows, width>>>

#include "Rules/Hazards.h"

namespace launchfix {

MaybeHazard checkBlockLimit(Arrival &On) {
  const Instance &Launch = On.Launch;
  const int64_t Declared = Launch.Kernel ? Launch.Kernel->MaxThreads : 0;
  for (auto [Size, Limit, Name] :
       {std::tuple(Launch.threadsPerBlock(),
                   Declared > 0 ? Declared : MaxThreads,
                   "the number of threads in a block"),
        std::tuple(Launch.Block[2], MaxBlock[2], "blockDim.z")})
    if (MaybeHazard Found = checkLimit(On, Size, Limit, Name))
      return Found;
  return std::nullopt;
}

} // namespace launchfix
