// k<<<16, 256>>>, for 4000 items that each take long

#include "Cost/Steps.h"
#include "Legality/Leaks.h"
#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "Rules/Thread.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// Threads that only take turns at the same few counters wait for those, on
/// however many multiprocessors.
static bool onlyContends(const Trace &Device) {
  auto IsRepeated = [](const Effect &E) {
    return E.Is == Effect::Atomic && E.Loop != NoLoop;
  };
  return llvm::any_of(Device.Effects, IsRepeated) &&
         llvm::none_of(Device.Effects, [&](const Effect &E) {
           return E.accessesMemory() &&
                  followsThread(Device, E.Address.current());
         });
}

/// Grids that a loop deals out to streams fill the device between them.
static bool runsBesideItsLike(const Instance &Launch) {
  const LaunchValues &Values = *Launch.Source->Values;
  return Values.Loop != NoLoop &&
         llvm::any_of(Launch.Source->Host->Loops[Values.Loop].Variables,
                      [&](const LoopVariable &V) {
                        return known(V.step()) &&
                               Values.Stream.believed().mentions(V.Head);
                      });
}

Complaint checkUnderfilledGrid(const Instance &Launch, const Mapping &Shape) {
  std::optional<int64_t> Blocks = known(Launch.blocks()),
                         Items = knownWork(Launch, Shape);
  if (!Blocks || !Items || *Blocks < 2 || *Blocks > FewBlocks)
    return std::nullopt;
  // Such a kernel loops over items in a way that hides how many there are.
  if (!Shape.strides() && Launch.Device->reads(Builtin::GridDim, 0))
    return std::nullopt;
  // Smaller blocks have to reach at least twice as many.
  if (*Items <= (2 * *Blocks - 1) * WarpSize || checkFixedGrid(Launch, Shape) ||
      !hasHeavyItems(Launch, Shape) || onlyContends(*Launch.Device) ||
      runsBesideItsLike(Launch))
    return std::nullopt;
  // Its threads are then not its items, and smaller blocks would be no more.
  if (findLeaks(Launch, Shape).anyGeometry())
    return llvm::formatv(
        "{0} blocks with long loops reach at most {0} of the device's "
        "multiprocessors; share the work among more blocks",
        *Blocks);
  return llvm::formatv(
      "{0} heavy items in {1} blocks reach at most {1} of the device's "
      "multiprocessors; spread them over smaller blocks",
      *Items, *Blocks);
}

} // namespace launchfix
