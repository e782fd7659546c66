// k<<<dim3((height + 15) / 16, (width + 15) / 16), dim3(16, 16)>>>

#include "Rules/Amounts.h"
#include "Rules/Hazards.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// Whether Blocks is Count, or Count divided by something and rounded.
static bool isMadeFrom(Sym Blocks, Sym Count) {
  return Blocks.current() == Count.current() ||
         findDivision(Blocks, [&](Sym Dividend, Sym Divisor) {
           const Sym Added = (Dividend - Count).current();
           return Added == 0 || Added == -1 || Added == Divisor.current() - 1;
         });
}

MaybeHazard checkCrossedAxes(Arrival &On, const Mapping &Shape) {
  const Instance &Launch = On.Launch;
  for (const ItemAxis &Short : Shape.axes())
    for (const ItemAxis &Other : Shape.axes()) {
      if (&Short == &Other || !Short.isGuarded() || !Other.isGuarded())
        continue;
      const Sym Items = Launch.bind(Short.Items->End),
                Reached = Launch.bind(Short.Items->at(Short.Total));
      if (!isMadeFrom(Launch.Grid[Other.Dimension], Items) ||
          !isMadeFrom(Launch.Grid[Short.Dimension],
                      Launch.bind(Other.Items->End)) ||
          isMadeFrom(Launch.Grid[Short.Dimension], Items) ||
          takesSeveralItems(Launch, Shape, Short.Dimension))
        continue;
      if (std::optional<Example> Found =
              findExample(On, less(Reached, Items), Sizes::Ordinary))
        return Hazard{llvm::formatv(
            "the grid's {0} is made from the kernel's bound along {1}, and its "
            "{1} from the bound along {0}; {2}only {3} of {4} items along {0} "
            "get a thread",
            "xyz"[Short.Dimension], "xyz"[Other.Dimension], Found->Lead,
            (*Found)(Reached), (*Found)(Items))};
    }
  return std::nullopt;
}

} // namespace launchfix
