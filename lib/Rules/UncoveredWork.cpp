// k<<<16, 256>>>(x, 10000)
// k<<<min((n + 255) / 256, 4096), 256>>>(x, n)
// k<<<(w + 255) / 256, 256>>>(x, w * h)

#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "Rules/Hazards.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// Whether another launch nearby starts elsewhere in one of the same arrays.
static bool takesPartOfArray(const Instance &Launch) {
  for (const LaunchValues &Other : Launch.Source->Host->Launches)
    for (Sym Theirs : Other.Arguments)
      for (Sym Own : Launch.Arguments)
        if (&Other != Launch.Source->Values && Own.base() &&
            Own.base() == Theirs.base() && known(Own - Theirs) != 0)
          return true;
  return false;
}

Complaint checkUncoveredWork(const Instance &Launch, const ItemAxis &Along) {
  int64_t Missed = missedItems(Launch, Along).value_or(0);
  std::optional<int64_t> Threads = known(Launch.bind(Along.Total));
  // A kernel that takes an offset is launched for a part of its range.
  // One item too many is a guard with `<=` for `<`, and the launch is right.
  if (Missed <= 1 || !Threads || roundsDown(Launch, Along) ||
      !known(Along.Items->First) || takesPartOfArray(Launch))
    return std::nullopt;
  constexpr const char *Axes[] = {"", " along y", " along z"};
  return llvm::formatv(
      "{0} thread{1}{4} for {2} items, so the last {3} are "
      "never processed; size the grid from the number of items",
      *Threads, Threads == 1 ? "" : "s", *Threads + Missed, Missed,
      Axes[Along.Dimension]);
}

/// Whether Blocks holds a choice that stops it from growing.
static bool isCapped(Arrival &On, Sym Blocks) {
  auto IsFixed = [&](Sym Value) { return On.Given.freeIn(Value).empty(); };
  return Blocks.find([&](Atom Choice) {
    Atom Test =
        Choice->Is == Kind::Select ? atomOf((*Choice)[0], Kind::Less) : nullptr;
    return Test && ((IsFixed((*Test)[0]) && IsFixed((*Choice)[1])) ||
                    (IsFixed((*Test)[1]) && IsFixed((*Choice)[2])) ||
                    ((*Test)[0] == (*Choice)[1] && (*Test)[1] == (*Choice)[2]));
  });
}

/// Whether the grid is plainly meant to follow from the bound. One that has
/// inputs of its own, such as `blocks`, may have been computed out of sight.
static bool isComparable(Arrival &On, unsigned D, Sym End, bool IsCapped) {
  InputSet Bound = On.Given.freeIn(End);
  const InputSet Grid = On.Given.freeIn(On.Launch.Grid[D]);
  // A grid that a loop changes by itself is for one pass of several.
  if (On.Given.of(On.Launch.Grid[D]) != Grid && On.Given.of(End) == Bound)
    return false;
  if (Grid.empty())
    return Bound.empty();
  if (IsCapped)
    return llvm::set_intersects(Grid, Bound);
  const std::optional<Sym> Count = roundedCount(On.Launch, D);
  if (!Count && known(On.Launch.Block[D]) != 1)
    return false;
  auto IsParameter = [&](Sym Value) {
    return atomOf(Value, Kind::Unknown) && !On.Host.originOf(Value.atom());
  };
  if (Count && IsParameter(*Count) && IsParameter(End))
    return true;
  Bound.merge(On.Given.freeIn(On.Launch.Block));
  return isSubset(Grid, Bound) && !On.Given.freeIn(End).empty();
}

MaybeHazard checkShortGrid(Arrival &On, const Mapping &Shape) {
  const Instance &Launch = On.Launch;
  // A loop on the host may hand out the range piece by piece.
  auto Moves = [&](Sym Argument) {
    return Argument.base() && On.Given.of(Argument - Argument.base()) !=
                                  On.Given.freeIn(Argument - Argument.base());
  };
  if (takesPartOfArray(Launch) || llvm::any_of(Launch.Arguments, Moves))
    return std::nullopt;
  for (const ItemAxis &Along : Shape.axes()) {
    const unsigned D = Along.Dimension;
    if (!Along.isGuarded() || !known(Along.Items->First))
      continue;
    const Sym End = Launch.bind(Along.Items->End),
              Items = Launch.bind(Along.Items->count()),
              Threads = Launch.bind(Along.Total);
    const bool IsCapped = isCapped(On, Launch.Grid[D]);
    // Less than a block is a matter of rounding, of a border or of `<=`.
    const Sym Short = less(Threads + (IsCapped ? 1 : Launch.Block[D]), Items);
    if (!isComparable(On, D, End, IsCapped))
      continue;
    std::optional<Example> Found =
        findExample(On, Short, IsCapped ? Sizes::Large : Sizes::Ordinary);
    if (!Found || takesSeveralItems(Launch, Shape, D))
      continue;
    constexpr const char *Axes[] = {"", " along y", " along z"};
    return Hazard{
        llvm::formatv(
            "{0}there are {1} threads{2} for {3} items, and the rest are never "
            "processed; {4}",
            Found->Lead, (*Found)(Threads), Axes[D], (*Found)(Items),
            IsCapped ? "the grid is capped, and the kernel has no stride loop"
                     : "size the grid from the count that the kernel tests"),
        D};
  }
  return std::nullopt;
}

} // namespace launchfix
