#include "Rules/LongReduction.h"
#include "Rules/Amounts.h"
#include "Rules/SlowLoops.h"
#include "llvm/ADT/Sequence.h"

namespace launchfix {

/// Whether a loop reads an array by its counter, and adds up what it reads in a
/// variable or in places that the counter does not choose.
static bool reduces(const Trace &Device, LoopId Id) {
  const Loop &L = Device.Loops[Id];
  std::set<Atom> Items;
  std::vector<Sym> Totals;
  for (const Effect &E : Device.Effects) {
    if (!mayBeInLongArray(E) || !Device.isWithin(E.Loop, Id))
      continue;
    const bool IsByItem = E.Address.mentions(L.Counter);
    if (E.writes() && llvm::any_of(L.Variables, [&](const LoopVariable &V) {
          return E.Address.mentions(V.Head);
        }))
      return false;
    if (E.writes())
      llvm::append_range(Totals, E.Operands);
    else if (IsByItem && !E.IsShared)
      Items.insert(E.Result.atom());
  }
  for (const LoopVariable &V : L.Variables)
    Totals.push_back(V.Next);
  return llvm::any_of(Totals, [&](Sym Total) {
    return Device.findSource(Total, [&](Atom A) { return Items.count(A); });
  });
}

/// Then the items are what the blocks of a first stage left.
static bool isGridOfOtherLaunch(const Instance &Launch, Sym Count) {
  return llvm::any_of(Launch.Source->Host->Launches,
                      [&](const LaunchValues &Other) {
                        return Other.Grid[0].current() == Count.current();
                      });
}

/// Then the host has started a kernel for about each item, which takes far
/// longer than to add it up.
static bool followsLoopOfLaunches(const Instance &Launch, Sym Count) {
  const Trace &Host = *Launch.Source->Host;
  auto IsAbout = [&](Sym Turns) {
    return llvm::any_of(llvm::seq<int64_t>(1, FewTurns), [&](int64_t Each) {
      return known(Count - Turns.believed() * Each).has_value();
    });
  };
  return !known(Count) &&
         llvm::any_of(Host.Launches, [&](const LaunchValues &Other) {
           if (Other.Loop == NoLoop)
             return false;
           const std::optional<Inequality> Test =
               asInequality(Host.Loops[Other.Loop].Condition);
           return Test && (IsAbout(Test->Larger) || IsAbout(Test->Smaller));
         });
}

static bool isLong(const Instance &Launch, const Loop &L) {
  const std::optional<Inequality> Order = asInequality(L.Condition);
  if (!Order)
    return false;
  std::map<Atom, Sym> AtStart;
  for (const LoopVariable &V : L.Variables)
    AtStart[V.Head] = V.Start;
  const Sym Count =
      Launch.bind((Order->Larger - Order->Smaller).substitute(AtStart))
          .rewrite([](Atom A) {
            return A->Is == Kind::Geometry ? std::optional<Sym>(0)
                                           : std::nullopt;
          });
  return !provesNow(Launch, MuchWork, Count) &&
         !provesNow(Launch, Launch.threadsPerBlock() * FewTurns, Count) &&
         !mayCountBlocks(Count) && !isGridOfOtherLaunch(Launch, Count) &&
         !followsLoopOfLaunches(Launch, Count);
}

bool isLongReduction(const Instance &Launch) {
  const Trace &Device = *Launch.Device;
  return known(Launch.blocks()) == 1 &&
         (known(Launch.threadsPerBlock()) != 1 || !isMainlySerial(Launch)) &&
         llvm::any_of(Device.Effects, std::mem_fn(&Effect::writes)) &&
         llvm::any_of(llvm::enumerate(Device.Loops), [&](const auto &Each) {
           const Loop &L = Each.value();
           return L.Counter && L.Parent == NoLoop &&
                  reduces(Device, Each.index()) && isLong(Launch, L);
         });
}

} // namespace launchfix
