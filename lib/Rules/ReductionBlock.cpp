// for (h = blockDim.x / 2; h > 0; h /= 2) if (t < h) part[t] += part[t + h];

#include "Rules/Hazards.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// Whether all that the loop does with its counter is to combine each element
/// below Half with the one that is Half further on. One that does more may well
/// be seeing to an odd element.
static bool onlyFolds(const Trace &Device, LoopId Id, Atom Counter, Atom Half) {
  auto Follows = [&](Sym Value) { return Value.current().mentions(Counter); };
  bool Folds = false;
  for (const Effect &E : Device.Effects) {
    if (!Device.isWithin(E.Loop, Id))
      continue;
    for (Sym Condition : conjuncts(E.Path))
      if (Follows(Condition) && !asInequality(Condition))
        return false;
    if (!E.accessesMemory() || !Follows(E.Address))
      continue;
    const auto Linear = E.Address.current().linearIn(Half);
    if (!Linear || Follows(Linear->second) || E.writes() ||
        llvm::none_of(Device.Effects, [&](const Effect &Own) {
          return Own.writes() && Device.isWithin(Own.Loop, Id) &&
                 Own.Address.current() == Linear->second;
        }))
      return false;
    Folds = true;
  }
  return Folds;
}

/// The number of elements that a loop takes for a whole tree, if it is one.
static std::optional<Sym> widthOfTree(const Trace &Device, LoopId Id,
                                      const LoopVariable &V) {
  const Atom Halved = atomOf(V.Next.current(), Kind::Divide);
  if (!Halved || (*Halved)[0] != V.Head || (*Halved)[1] != 2)
    return std::nullopt;
  const Sym Start = V.Start.current();
  if (onlyFolds(Device, Id, V.Head, Halved))
    return Start;
  if (!onlyFolds(Device, Id, V.Head, V.Head))
    return std::nullopt;
  const Atom First = atomOf(Start, Kind::Divide);
  return First && (*First)[1] == 2 ? (*First)[0] : Start * 2;
}

MaybeHazard checkReductionBlock(Arrival &On) {
  const Instance &Launch = On.Launch;
  const Trace &Device = *Launch.Device;
  for (auto [Id, Each] : llvm::enumerate(Device.Loops))
    for (const LoopVariable &V : Each.Variables) {
      const std::optional<Sym> Own = widthOfTree(Device, Id, V);
      if (!Own)
        continue;
      const Sym Width = Launch.bind(*Own).current();
      if (llvm::none_of(
              std::array{Launch.Block[0], Launch.Block[1], Launch.Block[2],
                         Launch.threadsPerBlock()},
              [&](Sym Threads) { return Threads.current() == Width; }))
        continue;
      // A kernel may have another way for such blocks, or refuse them.
      auto TestsWidth = [&](const Effect &E) {
        return E.Is == Effect::Branch && E.Operands[0].find([&](Atom A) {
          return A->applies("&") && Launch.bind((*A)[0]).current() == Width;
        });
      };
      if (llvm::any_of(Device.Effects, TestsWidth))
        continue;
      if (std::optional<Example> Found = findExample(
              On, less(0, apply("&", {Width, Width - 1})), Sizes::Ordinary))
        return Hazard{llvm::formatv(
            "{0}the loop on {1} halves {2} threads, which is no power of two, "
            "so it leaves some of their values out; use a power of two",
            Found->Lead, On.lineOf(Each.Source->Where), (*Found)(Width))};
    }
  return std::nullopt;
}

} // namespace launchfix
