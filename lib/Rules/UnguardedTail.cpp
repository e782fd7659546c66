// k<<<(n + 255) / 256, 256>>>(x), where the kernel never tests its index

#include "Rules/Amounts.h"
#include "Rules/Hazards.h"
#include "Rules/Thread.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// A kernel that is unrolled repeats itself.
static constexpr size_t MaxAccesses = 48;

static const HostCall *allocationOf(const Arrival &On, Atom Array) {
  for (const HostCall &Call : On.Host.Calls)
    if (Call.Memory == Array)
      return &Call;
  return nullptr;
}

/// "threads 1000 to 1023 write", for the last Count threads up to Last.
static std::string describe(int64_t Last, int64_t Count, const Effect &E) {
  const char *Verb = E.writes() ? "write" : "read";
  if (Count == 1)
    return llvm::formatv("thread {0} {1}s", Last, Verb);
  return llvm::formatv("threads {0} to {1} {2}", Last - Count + 1, Last, Verb);
}

/// Whether Condition, if it holds for a thread, does for those before it.
static bool letsEarlierThreadsIn(Sym Condition) {
  const Atom InBlock = geometry(Builtin::ThreadIdx, 0);
  const std::optional<Inequality> Order = asInequality(Condition.current());
  return !Condition.mentions(InBlock) ||
         (Order && !Order->Larger.mentions(InBlock) &&
          Order->Smaller.mentions(geometry(Builtin::BlockIdx, 0)));
}

static MaybeHazard checkAllocation(Arrival &On, const Effect &E, Atom Array,
                                   const HostCall &Allocation) {
  const Instance &Launch = On.Launch;
  if (Allocation.Name == "cudaMallocPitch" || Allocation.Arguments.size() < 2)
    return std::nullopt;
  const Thread Last(Launch, Thread::LastOfGrid, E.Path, E.Loop);
  const Sym Bytes = Allocation.Arguments[1],
            End = Last(E.Address) - Array + int64_t(E.Ty.Size);
  Sym Failure = conjunction(Last.Arrives, less(Bytes, End));
  // A grid that is rounded down says that the size is a multiple of the block.
  for (unsigned D : Dimensions)
    if (std::optional<Sym> Count = roundedCount(Launch, D))
      Failure = conjunction(Failure, negation(less(Launch.total(D), *Count)));
  // Sizes from different inputs may agree in a way that is out of sight.
  if (llvm::set_difference(On.Given.freeIn({End, Last.Arrives}),
                           On.Given.freeIn(Launch.Block)) !=
      llvm::set_difference(On.Given.freeIn(Bytes),
                           On.Given.freeIn(Launch.Block)))
    return std::nullopt;
  // If the first thread is outside too, the fault is not the launch's.
  const Thread First(Launch, Thread::First, {}, E.Loop);
  std::optional<Example> Found = findExample(
      On, conjunction(Failure, less(First(E.Address) - Array, Bytes)),
      Sizes::Ordinary);
  if (!Found)
    return std::nullopt;

  std::string Who =
      E.writes() ? "the last thread writes" : "the last thread reads";
  const auto Linear =
      E.Address.current().linearIn(geometry(Builtin::ThreadIdx, 0));
  const int64_t Step = Linear ? known(Linear->first).value_or(0) : 0;
  if (Step > 0 && E.Loop == NoLoop &&
      llvm::all_of(conjuncts(E.Path), letsEarlierThreadsIn) &&
      known(Launch.total(1) * Launch.total(2)) == 1 &&
      !followsThread(*Launch.Device,
                     E.Address.current() - threadPosition(0) * Step))
    Who = describe((*Found)(Last(threadPosition(0))),
                   llvm::divideCeilSigned((*Found)(End - Bytes), Step), E);
  return Hazard{llvm::formatv(
      "{0}{1} past the allocation on {2}; guard the access on {3}", Found->Lead,
      Who, On.lineOf(Allocation.Where), On.lineOf(E.Where))};
}

/// A caller's number does not show how much of it is rounding. The launch's own
/// function does.
static std::optional<Sym> countOf(const Arrival &On, unsigned D) {
  if (std::optional<Sym> Count = roundedCount(On.Launch, D))
    return Count;
  const std::optional<Sym> Own = roundedCount(On.Own, D);
  const Atom Written = atomOf(On.Own.Grid[D].current(), Kind::Divide),
             Called = atomOf(On.Launch.Grid[D], Kind::Quotient);
  if (!Own || !Written || !Called || !known((*Written)[0] - Own->current()))
    return std::nullopt;
  return (*Called)[0] - ((*Written)[0] - Own->current());
}

/// An array whose size is out of sight is taken to hold the count from which
/// the grid is made.
static MaybeHazard checkCount(Arrival &On, const Effect &E, unsigned D) {
  const Instance &Launch = On.Launch;
  const Trace &Device = *Launch.Device;
  const Atom InBlock = geometry(Builtin::ThreadIdx, D),
             Block = geometry(Builtin::BlockIdx, D);
  const std::optional<Sym> Count = countOf(On, D);
  const auto Linear = Launch.bind(E.Address).current().linearIn(InBlock);
  if (!Count || !Linear || Linear->first == 0)
    return std::nullopt;
  // A read that starts some way in suggests an array with a margin.
  if (!E.writes() && Linear->second.constantTerm() > 0)
    return std::nullopt;
  auto FollowsAxis = [&](Sym Value) {
    return Device.findSource(
        Value, [&](Atom A) { return A == InBlock || A == Block; });
  };
  if (llvm::any_of(E.Path, FollowsAxis) ||
      FollowsAxis(Linear->second -
                  Linear->first * Block * Launch.Block[D].current()))
    return std::nullopt;
  const Thread First(Launch, Thread::First, E.Path, E.Loop);
  std::optional<Example> Found =
      findExample(On, conjunction(First.Arrives, less(*Count, Launch.total(D))),
                  Sizes::Ordinary);
  if (!Found)
    return std::nullopt;
  const int64_t Threads = (*Found)(Launch.total(D));
  constexpr const char *Axes[] = {"", "along y, ", "along z, "};
  return Hazard{
      llvm::formatv("the grid is rounded up and the kernel has no guard; "
                    "{0}{1}{2} past the last item, on {3}",
                    Found->Lead, Axes[D],
                    describe(Threads - 1, Threads - (*Found)(*Count), E),
                    On.lineOf(E.Where)),
      D, Count};
}

MaybeHazard checkUnguardedTail(Arrival &On) {
  const Trace &Device = *On.Launch.Device;
  if (!hasWholePaths(Device))
    return std::nullopt;
  const Dependents Following = findFollowing(Device);
  std::set<std::pair<Sym, std::vector<Sym>>> Seen;
  // A write says more than the read before it.
  for (bool Writes : {true, false})
    for (const Effect &E : Device.Effects) {
      if (!E.accessesMemory() || E.writes() != Writes || E.IsShared ||
          !E.Address.base() || !Following.contains(E.Address) ||
          Seen.size() == MaxAccesses || !Seen.emplace(E.Address, E.Path).second)
        continue;
      const Atom Array = On.Launch.bind(E.Address.base()).base();
      if (!Array || Array->Is == Kind::Global)
        continue;
      const HostCall *Allocation = allocationOf(On, Array);
      MaybeHazard Past = Allocation ? checkAllocation(On, E, Array, *Allocation)
                                    : MaybeHazard();
      if (Allocation && !Past)
        continue;
      for (unsigned D : Dimensions)
        if (MaybeHazard Tail = checkCount(On, E, D)) {
          Tail->Message = Past.value_or(*Tail).Message;
          return Tail;
        }
      if (Past)
        return Past;
    }
  return std::nullopt;
}

} // namespace launchfix
