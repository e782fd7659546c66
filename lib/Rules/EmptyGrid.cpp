// k<<<(n + 255) / 256, 256>>> where n may be 0

#include "Rules/Hazards.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

MaybeHazard checkEmptyGrid(Arrival &On) {
  for (Builtin Variable : {Builtin::GridDim, Builtin::BlockDim})
    for (unsigned D : Dimensions) {
      const Sym Size = On.Launch.bind(geometry(Variable, D));
      if (std::optional<Example> Found = findExample(
              On, equal(Size, 0),
              On.Given.freeIn(Size).empty() ? Sizes::Known : Sizes::Empty))
        return Hazard{llvm::formatv("{0}{1} is 0, so the launch fails and "
                                    "leaves an error for the next check; skip "
                                    "it when there is no work",
                                    Found->Lead, Geometry{Variable, D}.name())};
    }
  return std::nullopt;
}

} // namespace launchfix
