#include "Legality/Proof.h"
#include "IR/KnownFunctions.h"
#include "Legality/Conditions.h"
#include "Legality/Leaks.h"

namespace launchfix {

void Proof::require(Predicate::Kind Is, std::vector<Sym> Operands) {
  Predicate Test{Is, std::move(Operands)};
  // `-off >= 0 && off >= 0` is `off == 0`.
  for (Predicate &Other : Predicates)
    if (Is == Predicate::AtLeast && Other.Is == Is && Test.Operands[1] == 0 &&
        Other.Operands[1] == 0 &&
        (Test.Operands[0] + Other.Operands[0]).resolved() == 0) {
      Other = {Predicate::Equals, Test.Operands};
      return;
    }
  if (!llvm::is_contained(Predicates, Test))
    Predicates.push_back(std::move(Test));
}

static Proof begin(const Instance &Launch) {
  Proof Result{Launch};
  assumeSingleAxes(Result);
  Result.Shape = findMapping(Result.Launch);
  return Result;
}

static void checkItems(Proof &Result, Coverage Allowed) {
  Result.Flaw = checkWork(Result.Launch, Result.Shape);
  if (!Result.Flaw && Allowed == Coverage::Same)
    checkSameItems(Result);
  if (!Result.Flaw)
    checkIndependence(Result);
}

/// Whether the order of two lanes can show in what the kernel leaves.
static bool showsOrder(const Proof &Result) {
  return findLeaks(Result.Launch, Result.Shape).AtomicResult ||
         llvm::any_of(Result.Launch.Device->Effects, [](const Effect &E) {
           if (E.Is == Effect::Print)
             return E.Operation != "assertion";
           return E.Is == Effect::Atomic &&
                  (!E.Ty.isInteger() || commutingClass(E.Operation).empty());
         });
}

/// A launch of one warp has its lanes in order. A new row keeps them so, and a
/// new tile may not.
static void keepLoneWarp(Proof &Result) {
  const Instance &Launch = Result.Launch;
  const Facts Known = Launch.facts();
  if (llvm::count_if(Result.Shape.axes(), std::mem_fn(&ItemAxis::isResized)) <
          2 ||
      Result.Caveat || Launch.threadsPerBlock().resolved() == 1 ||
      Known.provesAtLeast(Launch.threadsPerBlock(), WarpSize + 1) ||
      Known.provesAtLeast(Launch.blocks(), 2) || !showsOrder(Result) ||
      !enforces(Condition::OrderKept))
    return;
  if (known(Launch.blocks()) != 1)
    return Result.require(Predicate::ManyBlocks);
  Sym Threads = 1;
  for (unsigned D : Dimensions)
    if (Launch.Block[D].resolved() != 1)
      Threads = Threads * geometry(Builtin::BlockDim, D);
  Result.require(Predicate::AtLeast, {Threads, WarpSize + 1});
}

/// Items that may lean on their warp can still be dealt to other blocks.
static void checkWarps(Proof &Result, const Instance &Launch,
                       Coverage Allowed) {
  Result.Flaw = checkLockStep(Result.Launch, Result.Shape);
  if (!Result.Flaw)
    return keepLoneWarp(Result);
  if (checkNoPlainRace(Result.Launch, Result.Shape))
    return;
  Proof SameWarps = begin(Launch);
  if (!keepWarps(SameWarps))
    return;
  checkItems(SameWarps, Allowed);
  if (!SameWarps.Flaw)
    Result = std::move(SameWarps);
}

Proof proveAnyShape(const Instance &Launch, Coverage Allowed) {
  Proof Result = begin(Launch);
  checkItems(Result, Allowed);
  // This is slow, and no finding turns on it.
  if (!Result.Flaw && !Launch.IsBelieved)
    checkWarps(Result, Launch, Allowed);
  // The old shape of a launch with a bug is nothing to fall back on.
  if (Allowed == Coverage::MayGrow)
    Result.Predicates.clear();
  return Result;
}

std::optional<Proof> proveAnyGrid(const Instance &Launch) {
  Proof Result{Launch};
  assumeSingleAxes(Result);
  // The block stays, so nothing need be assumed of it.
  Result.Launch.Block = Launch.Block;
  if (Result.Launch.Grid == Launch.Grid)
    Result.Predicates.clear();
  std::optional<Mapping> Shape = findBlockMapping(Result.Launch);
  if (!Shape)
    return std::nullopt;
  Result.Shape = std::move(*Shape);
  Result.KeepsBlock = true;
  checkItems(Result, Coverage::Same);
  return Result;
}

/// Whether the kernel has the makings of a reduction: what stops a plain fix is
/// no more than its cooperation or its running total.
static bool mayReduce(const Proof &Plain) {
  const Instance &Launch = Plain.Launch;
  // The barriers of a single block order all of its work.
  return Plain.Shape.strides() &&
         (Launch.cooperates()
              ? known(Launch.blocks()) != 1
              : findLeaks(Launch, Plain.Shape).Carried.has_value());
}

Proof prove(const Instance &Launch, Coverage Allowed) {
  Proof Plain = proveAnyShape(Launch, Allowed);
  if (!Plain.Flaw || Allowed == Coverage::MayGrow || !mayReduce(Plain))
    return Plain;
  Proof Reduction = begin(Launch);
  checkReduction(Reduction);
  if (!Reduction.Flaw)
    checkSameItems(Reduction);
  if (!Reduction.Flaw)
    return Reduction;
  if (Launch.cooperates())
    Plain.Flaw = Reduction.Flaw;
  return Plain;
}

} // namespace launchfix
