// A block that had one item needed no barrier at its end. In a smaller grid it
// has several, and a fast thread must not write shared memory for the next item
// while a slow one still uses it for this one.

#include "Legality/SharedReuse.h"
#include "Legality/Convergence.h"
#include "Legality/Overlap.h"
#include "Legality/SharedFill.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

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

static LoopId itemLoopOf(const Trace &Device, const Mapping &Shape,
                         const Effect &E) {
  LoopId Item = E.Loop;
  while (Item != NoLoop && !Shape.Loops.count(Item))
    Item = Device.Loops[Item].Parent;
  return Item;
}

static std::vector<Edge> findEdges(const Instance &Launch, const Mapping &Shape,
                                   int Side) {
  const Trace &Device = *Launch.Device;
  std::vector<Edge> Edges;
  for (const Effect &E : Device.Effects) {
    const LoopId Item = itemLoopOf(Device, Shape, E);
    if (E.accessesMemory() &&
        (Item == NoLoop ? E.IsShared : !hasBarrier(Launch, E, Item, Side)))
      Edges.push_back({&E, Item});
  }
  return Edges;
}

/// Whether a block may come from First to Second, in another loop, in none or
/// in another run of the same one, and pass no barrier.
static bool mayFollow(const Instance &Launch, const Mapping &Shape,
                      const Edge &First, const Edge &Second) {
  const Trace &Device = *Launch.Device;
  const Effect &From = *First.Source, &To = *Second.Source;
  const bool RunsAgain = First.Item != NoLoop && First.Item == Second.Item;
  LoopId Around = RunsAgain ? First.Item : From.Loop;
  while (RunsAgain ? Shape.Loops.count(Around) != 0
                   : !Device.isWithin(To.Loop, Around))
    Around = Device.Loops[Around].Parent;
  const bool GoesBack = RunsAgain || &To < &From;
  if (GoesBack && Around == NoLoop)
    return false;
  auto IsBetween = [&](const Effect &B) {
    return GoesBack ? Device.isWithin(B.Loop, Around) : &From < &B && &B < &To;
  };
  return !hasBarrier(Launch, From, First.Item, 1, IsBetween) &&
         !hasBarrier(Launch, To, Second.Item, -1, IsBetween);
}

/// Whether some item's barrier, if only for a warp, may run between A and B.
static bool mayWaitBetween(const Instance &Launch, const Mapping &Shape,
                           const Effect &A, const Effect &B) {
  const Trace &Device = *Launch.Device;
  auto Outermost = [&](LoopId Id) {
    while (Id != NoLoop && Device.Loops[Id].Parent != NoLoop)
      Id = Device.Loops[Id].Parent;
    return Id;
  };
  return llvm::any_of(Device.Effects, [&](const Effect &E) {
    return (E.Is == Effect::Barrier || holdsBlock(Launch, E)) &&
           itemLoopOf(Device, Shape, E) != NoLoop &&
           ((&A < &E && &E < &B) || Outermost(E.Loop) == Outermost(A.Loop) ||
            Outermost(E.Loop) == Outermost(B.Loop));
  });
}

/// Whether A and B may be in one array, by assumption 2.
static bool areRelated(const Instance &Launch, const Effect &A,
                       const Effect &B) {
  const Trace &Device = *Launch.Device;
  if (A.isFetch() || B.isFetch())
    return false;
  for (Atom Base : {A.Address.base(), B.Address.base()})
    if (!Base ||
        (Device.originOf(Base) && Device.originOf(Base)->Loop != NoLoop))
      return true;
  auto ShareRoot = [&](const Instance &Bound, const Trace &Host) {
    auto RootsOf = [&](const Effect &E) {
      std::set<Atom> Roots;
      for (Atom Root : Device.arraysOf(E.Address))
        Roots.merge(Host.rootsOf(Bound.bind(Root)));
      return Roots;
    };
    return llvm::set_intersects(RootsOf(A), RootsOf(B));
  };
  for (auto [Values, Host] : Launch.Source->FromCallers) {
    Instance Called = Launch;
    llvm::copy(Values->Arguments, Called.Arguments.begin());
    if (ShareRoot(Called.believed(), *Host))
      return true;
  }
  return A.Address.base() == B.Address.base() ||
         ShareRoot(Launch.believed(), *Launch.Source->Host);
}

static bool isInFirstOfBlock(const Instance &Launch, const Effect &E) {
  const Sym IsFirst = equal(geometry(Builtin::ThreadIdx, 0), 0);
  return Launch.threadsPerBlock() == Launch.Block[0] &&
         llvm::any_of(conjuncts(E.Path),
                      [&](Sym Test) { return Test.resolved() == IsFirst; });
}

/// Whether two threads never meet in global memory through A and B, where both
/// are for one item. Those for different items are independent.
static bool arePrivateInItem(const Instance &Launch, const Mapping &Shape,
                             Effect A, Effect B) {
  if (isInFirstOfBlock(Launch, A) && isInFirstOfBlock(Launch, B))
    return true;
  std::map<Atom, Sym> Item;
  for (unsigned D : Dimensions)
    Item[globalIndex(D)] = apply("item", Sym(int(D)));
  for (Effect *E : {&A, &B})
    E->Address = Access(Launch, Shape, *E).Address.substitute(Item);
  return arePrivate(Launch, A, B);
}

/// Whether two threads may meet through A and B under another grid, and not
/// have done so under the old one.
static bool mayNewlyMeet(const Instance &Launch, const Mapping &Shape,
                         const Edge &A, const Edge &B) {
  const Effect &Mine = *A.Source, &Theirs = *B.Source;
  if (Mine.IsShared != Theirs.IsShared)
    return false;
  const bool Waited = mayWaitBetween(Launch, Shape, Mine, Theirs);
  if (!Mine.IsShared)
    return Waited && areRelated(Launch, Mine, Theirs) &&
           !arePrivateInItem(Launch, Shape, Mine, Theirs);
  // In shared memory, other items now come together as well.
  const bool AreItems = A.Item != NoLoop && B.Item != NoLoop;
  return Mine.Address.base() == Theirs.Address.base() &&
         (AreItems ? A.Item != B.Item : Waited) &&
         !arePrivate(Launch, Mine, Theirs);
}

/// Another grid gives a block other first and last items.
static Objection checkEnds(const Instance &Launch, const Mapping &Shape) {
  const std::vector<Edge> Starts = findEdges(Launch, Shape, -1);
  for (const Edge &First : findEdges(Launch, Shape, 1))
    for (const Edge &Second : Starts)
      if ((First.Source->writes() || Second.Source->writes()) &&
          mayFollow(Launch, Shape, First, Second) &&
          mayNewlyMeet(Launch, Shape, First, Second))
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
