// A block that had one item needed no barrier at its end. In a smaller grid it
// has several, and a fast thread must not write shared memory for the next item
// while a slow one still uses it for this one.

#include "Legality/SharedReuse.h"
#include "Legality/Convergence.h"
#include "Legality/Overlap.h"
#include "Legality/SharedFill.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

/// Whether a thread that comes to E passes a barrier in the same turn of Item:
/// later, or with a Side of -1 earlier.
static bool hasBarrier(const Instance &Launch, const Effect &E, LoopId Item,
                       int Side) {
  const Trace &Device = *Launch.Device;
  const bool IsOneWarp =
      Launch.facts().provesAtLeast(WarpSize, Launch.threadsPerBlock());
  const std::vector<Sym> Holding = conjuncts(E.Path);
  return llvm::any_of(
      effectsWithWholePaths(Device, Item), [&](const Effect &B) {
        return ((B.Is == Effect::Barrier && B.Operands.empty()) ||
                B.Operation.contains("syncthreads")) &&
               (IsOneWarp || groupOf(B) == Group::Block) &&
               (&B - &E) * Side > 0 && Device.isWithin(B.Loop, Item) &&
               Device.isWithin(E.Loop, B.Loop) &&
               (Side < 0 || !Device.mayLeaveLoop(B)) &&
               llvm::all_of(conjuncts(B.Path), [&](Sym Condition) {
                 return llvm::is_contained(Holding, Condition);
               });
      });
}

/// Where a row starts of which E takes one element in each turn of a loop over
/// the block. Each element of such a row belongs to one thread.
static std::optional<Sym> startOfRow(const Instance &Launch, const Effect &E) {
  Atom Lane = E.Loop == NoLoop ? nullptr : blockCounter(Launch, E.Loop);
  auto Line = E.Address.resolved().linearIn(
      Lane ? Lane : geometry(Builtin::ThreadIdx, 0));
  if (!Line || Line->first != int64_t(E.Ty.Size) || !isUniform(Line->second) ||
      Launch.threadsPerBlock() != Launch.Block[0])
    return std::nullopt;
  return Line->second;
}

/// Whether two threads never meet at one place through A and B.
static bool arePrivate(const Instance &Launch, const Effect &A,
                       const Effect &B) {
  if (std::optional<Sym> Row = startOfRow(Launch, A);
      Row && Row == startOfRow(Launch, B) && A.Ty.Size == B.Ty.Size)
    return true;
  Mapping Threads;
  std::vector<Sym> InBlock;
  for (unsigned D : Dimensions) {
    const Atom Length = geometry(Builtin::BlockDim, D);
    if (Launch.Block[D].resolved() == 1) {
      Threads.set(ItemAxis::ofBlocks(ItemAxis::Batch, D));
      continue;
    }
    Threads.set({ItemAxis::Global, D, geometry(Builtin::ThreadIdx, D), Length});
    InBlock.push_back(Sym(Length) - 1 - globalIndex(D));
  }
  Access Mine(Launch, Threads, A), Theirs(Launch, Threads, B);
  llvm::append_range(Mine.Naturals, InBlock);
  llvm::append_range(Theirs.Naturals, InBlock);
  return areDisjoint(Launch, Threads, Mine, Theirs);
}

Objection checkSharedReuse(const Instance &Launch, const Mapping &Shape) {
  const Trace &Device = *Launch.Device;
  for (LoopId Item : llvm::make_first_range(Shape.Loops)) {
    std::vector<const Effect *> Early, Late;
    for (const Effect &E : Device.Effects) {
      if (!E.IsShared || !E.accessesMemory() || !Device.isWithin(E.Loop, Item))
        continue;
      if (E.writes() && !hasBarrier(Launch, E, Item, -1))
        Early.push_back(&E);
      if (!hasBarrier(Launch, E, Item, 1))
        Late.push_back(&E);
    }
    for (const Effect *Use : Late)
      for (const Effect *Write : Early)
        if (Use->Address.base() == Write->Address.base() &&
            !arePrivate(Launch, *Use, *Write))
          return Refusal{"a block's next item may overwrite this shared memory "
                         "too early; end the loop with __syncthreads()",
                         Use->Where};
  }
  return std::nullopt;
}

} // namespace launchfix
