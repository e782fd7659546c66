#include "Legality/Proof.h"
#include "Legality/Conditions.h"
#include "Legality/Leaks.h"

namespace launchfix {

/// ceil((float)n / b) may fall short above 2^24, and a fix must then too.
static void requireExactCounts(Proof &Result) {
  const Instance &Launch = Result.Launch;
  llvm::ArrayRef<ItemAxis> Axes = Result.Shape.axes();
  bool RestsOnCoverage = llvm::any_of(Axes, [&](const ItemAxis &Along) {
    if (!Along.isGuarded() || !Along.isResized() || !Along.IsCovered)
      return false;
    Atom Bound = atomOf(Along.Items->End, Kind::Parameter);
    return !Bound || Bound->Number < Launch.Kernel->ParameterCount;
  });
  for (Sym Count : Launch.CountsInFloat) {
    const auto *Counted = llvm::find_if(Axes, [&](const ItemAxis &Along) {
      return Along.isGuarded() && Launch.hostFacts().provesAtLeast(
                                      Launch.bind(Along.Items->End), Count);
    });
    if (Counted != Axes.end() || RestsOnCoverage)
      Result.Predicates.push_back(
          {Predicate::FitsFloat,
           {Counted != Axes.end() ? Counted->Items->End : Count}});
  }
}

Proof proveAnyShape(const Instance &Launch, Coverage Allowed) {
  Proof Result{Launch, findMapping(Launch)};
  Result.Flaw = checkWork(Launch, Result.Shape, Allowed);
  if (!Result.Flaw)
    checkIndependence(Result);
  if (!Result.Flaw)
    requireExactCounts(Result);
  return Result;
}

/// Whether the kernel has the makings of a reduction: what stops a plain fix is
/// no more than its cooperation or its running total.
static bool mayReduce(const Proof &Plain) {
  const Instance &Launch = Plain.Launch;
  // The barriers of a single block order all of its work.
  return Plain.Shape.strides() &&
         (Launch.Device->findCooperation()
              ? known(Launch.blocks()) != 1
              : findLeaks(Launch, Plain.Shape).Carried.has_value());
}

Proof prove(const Instance &Launch, Coverage Allowed) {
  Proof Plain = proveAnyShape(Launch, Allowed);
  if (!Plain.Flaw || Allowed == Coverage::MayGrow || !mayReduce(Plain))
    return Plain;
  Proof Reduction{Launch, Plain.Shape};
  checkReduction(Reduction);
  if (!Reduction.Flaw)
    return Reduction;
  if (Launch.Device->findCooperation())
    Plain.Flaw = Reduction.Flaw;
  return Plain;
}

} // namespace launchfix
