// Condition 3 where whole blocks take the items. The block stays, so its
// threads may work together as they like. But shared memory outlives an item,
// and must not pass anything on to the next: each read has to be of a place
// that the same item has surely written.

#include "IR/KnownFunctions.h"
#include "Legality/Conditions.h"
#include "Legality/Convergence.h"
#include "Legality/SharedFill.h"
#include "Legality/SharedReuse.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

/// The innermost stride loop around E that passes Test; else NoLoop.
static LoopId strideLoopOf(const Trace &Device, const Mapping &Shape,
                           const Effect &E,
                           llvm::function_ref<bool(LoopId)> Test) {
  LoopId Id = E.Loop;
  while (Id != NoLoop && !(Shape.Loops.count(Id) && Test(Id)))
    Id = Device.Loops[Id].Parent;
  return Id;
}

static Objection checkRead(const Instance &Launch, const Mapping &Shape,
                           const Effect &Read) {
  const Trace &Device = *Launch.Device;
  Refusal Carried{"this may read what an earlier item left in shared "
                  "memory, which depends on the number of blocks; fill it "
                  "afresh for each item",
                  Read.Where};
  auto Always = [](LoopId) { return true; };
  // The loops whose items write this array.
  std::set<LoopId> Writing;
  for (const Effect &E : Device.Effects) {
    LoopId Id = strideLoopOf(Device, Shape, E, Always);
    if (E.writes() && Id != NoLoop && E.Address.base() == Read.Address.base())
      Writing.insert(Id);
  }
  if (Writing.empty())
    return std::nullopt;

  LoopId Item = strideLoopOf(Device, Shape, Read,
                             [&](LoopId Id) { return Writing.count(Id); });
  if (Item == NoLoop || llvm::any_of(Writing, [&](LoopId Id) {
        return Id != Item && Device.isWithin(Id, Item);
      }))
    return Carried;
  return isFilled(Launch, Shape, Read, Item) ? Objection() : Carried;
}

/// Whether all that E does is to turn the values of some threads into a result.
/// A library's collective may also use the grid, or memory that is not seen.
static bool onlyExchangesValues(const Effect &E) {
  return roleOf(E.Operation) == Role::Collective &&
         llvm::none_of(E.Operands, std::mem_fn(&Sym::base));
}

Objection checkCooperation(const Instance &Launch, const Mapping &Shape) {
  const Trace &Device = *Launch.Device;
  for (const Effect &E : Device.Effects) {
    if (!E.cooperates())
      continue;
    // Such a pointer may as well lead to global memory.
    if (E.accessesMemory() && !E.isInSharedArray())
      return Refusal{"it is not known which array this is in", E.Where};
    if (E.Operation.contains("threadfence") ||
        (E.Is == Effect::Collective && E.Operation.contains("atomic")))
      return Refusal{
          "blocks may signal each other here; size the launch by hand",
          E.Where};
    if (E.Is == Effect::Collective && !onlyExchangesValues(E))
      return Refusal{("what '" + E.Operation +
                      "' keeps from one item to the next is not known")
                         .str(),
                     E.Where};
  }
  for (const Effect &E : Device.Effects)
    if (E.IsShared && E.accessesMemory() && E.Is != Effect::Write)
      if (Objection Flaw = checkRead(Launch, Shape, E))
        return Flaw;
  for (const Effect &E : Device.Effects)
    if (E.cooperates() && !E.accessesMemory() &&
        !isConvergent(Launch, Shape, E))
      return Refusal{"threads wait for each other here, and some may have gone "
                     "on to another item",
                     E.Where};
  return checkSharedReuse(Launch, Shape);
}

} // namespace launchfix
