// A block that had one item needed no barrier at its end. In a smaller grid it
// has several, and a fast thread must not write shared memory for the next item
// while a slow one still uses it for this one.

#include "Legality/SharedReuse.h"
#include "Legality/Convergence.h"
#include "Legality/Overlap.h"
#include "Legality/SharedFill.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

static bool holdsBlock(const Instance &Launch, const Effect &E) {
  return ((E.Is == Effect::Barrier && E.Operands.empty()) ||
          E.Operation.contains("syncthreads")) &&
         (groupOf(E) == Group::Block ||
          Launch.facts().provesAtLeast(WarpSize, Launch.threadsPerBlock()));
}

/// Whether a thread that comes to E passes a barrier of which Counts holds:
/// later, or with a Side of -1 earlier.
static bool hasBarrier(const Instance &Launch, const Effect &E, LoopId Item,
                       int Side,
                       llvm::function_ref<bool(const Effect &)> Counts) {
  const Trace &Device = *Launch.Device;
  const std::vector<Sym> Holding = conjuncts(E.Path);
  return llvm::any_of(
      effectsWithWholePaths(Device, Item), [&](const Effect &B) {
        return holdsBlock(Launch, B) && (&B - &E) * Side > 0 && Counts(B) &&
               Device.isWithin(E.Loop, B.Loop) &&
               (Side < 0 || !Device.mayLeaveLoop(B)) &&
               llvm::all_of(conjuncts(B.Path), [&](Sym Condition) {
                 return llvm::is_contained(Holding, Condition);
               });
      });
}

/// The same, for a barrier in the same turn of Item.
static bool hasBarrier(const Instance &Launch, const Effect &E, LoopId Item,
                       int Side) {
  return hasBarrier(Launch, E, Item, Side, [&](const Effect &B) {
    return Launch.Device->isWithin(B.Loop, Item);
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

namespace {
/// An access with no barrier between it and one end of its item, or one that is
/// outside the stride loops.
struct Edge {
  const Effect *Source;
  LoopId Item;
};
} // namespace

static std::vector<Edge> findEdges(const Instance &Launch, const Mapping &Shape,
                                   int Side) {
  const Trace &Device = *Launch.Device;
  std::vector<Edge> Edges;
  for (const Effect &E : Device.Effects) {
    LoopId Item = E.Loop;
    while (Item != NoLoop && !Shape.Loops.count(Item))
      Item = Device.Loops[Item].Parent;
    if (E.accessesMemory() &&
        (Item == NoLoop ? E.IsShared : !hasBarrier(Launch, E, Item, Side)))
      Edges.push_back({&E, Item});
  }
  return Edges;
}

/// Whether a block may come from First to Second, in another loop or in none,
/// and pass no barrier.
static bool mayFollow(const Instance &Launch, const Edge &First,
                      const Edge &Second) {
  const Trace &Device = *Launch.Device;
  const Effect &From = *First.Source, &To = *Second.Source;
  LoopId Around = From.Loop;
  while (!Device.isWithin(To.Loop, Around))
    Around = Device.Loops[Around].Parent;
  if (&To < &From && Around == NoLoop)
    return false;
  auto IsBetween = [&](const Effect &B) {
    return &From < &To ? &From < &B && &B < &To
                       : Device.isWithin(B.Loop, Around);
  };
  return !hasBarrier(Launch, From, First.Item, 1, IsBetween) &&
         !hasBarrier(Launch, To, Second.Item, -1, IsBetween);
}

static bool waitsInLoop(const Instance &Launch, LoopId Item) {
  return Item != NoLoop &&
         llvm::any_of(Launch.Device->Effects, [&](const Effect &E) {
           return holdsBlock(Launch, E) &&
                  Launch.Device->isWithin(E.Loop, Item);
         });
}

/// Whether two threads may meet through A and B under another grid, and not
/// have done so under the old one.
static bool mayNewlyMeet(const Instance &Launch, const Mapping &Shape,
                         const Edge &A, const Edge &B) {
  const Effect &Mine = *A.Source, &Theirs = *B.Source;
  if (A.Item == B.Item || (!Mine.writes() && !Theirs.writes()) ||
      Mine.Address.base() != Theirs.Address.base())
    return false;
  // In shared memory, other items now come together. Anything else did so
  // before, but perhaps with another item's barrier between.
  if ((!Mine.IsShared || A.Item == NoLoop || B.Item == NoLoop) &&
      !waitsInLoop(Launch, A.Item) && !waitsInLoop(Launch, B.Item))
    return false;
  return Mine.IsShared ? !arePrivate(Launch, Mine, Theirs)
                       : Access(Launch, Shape, Mine).Address !=
                             Access(Launch, Shape, Theirs).Address;
}

/// Another grid gives a block other first and last items.
static Objection checkEnds(const Instance &Launch, const Mapping &Shape) {
  const std::vector<Edge> Starts = findEdges(Launch, Shape, -1);
  for (const Edge &First : findEdges(Launch, Shape, 1))
    for (const Edge &Second : Starts)
      if (mayNewlyMeet(Launch, Shape, First, Second) &&
          mayFollow(Launch, First, Second))
        return Refusal{"another thread of the block may still be using this "
                       "place; put __syncthreads() before and after each loop",
                       Second.Source->Where};
  return std::nullopt;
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
  return checkEnds(Launch, Shape);
}

} // namespace launchfix
