// k<<<dim3(blocks, batch), 256>>>

#include "Rules/Hazards.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

MaybeHazard checkLimit(Arrival &On, Sym Size, int64_t Limit,
                       llvm::StringRef Name) {
  std::optional<Example> Found = findExample(On, less(Limit, Size), Sizes::Any);
  if (!Found)
    return std::nullopt;
  constexpr const char *Advice = "cap it, and loop over the rest in the kernel";
  if (std::string Text = On.Given.spell(Size); !Text.empty())
    return Hazard{llvm::formatv(
        "the launch fails when '{0}' > {1}, the limit of {2}; {3}", Text, Limit,
        Name, Advice)};
  return Hazard{llvm::formatv(
      "{0}{1} is {2}, above its limit of {3}, and the launch fails; {4}",
      Found->Lead, Name, (*Found)(Size), Limit, Advice)};
}

MaybeHazard checkGridLimit(Arrival &On) {
  for (unsigned D : {1U, 2U})
    if (MaybeHazard Found = checkLimit(On, On.Launch.Grid[D], MaxGrid[D],
                                       Geometry{Builtin::GridDim, D}.name())) {
      Found->Dimension = D;
      return Found;
    }
  return std::nullopt;
}

} // namespace launchfix
