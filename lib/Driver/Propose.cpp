// What one instance of a launch needs: a repair, a renewed call or a new shape.

#include "Driver/BuildFix.h"
#include "Driver/RepairBugs.h"
#include "Driver/RepairHazards.h"
#include "Emit/ClumsyFixes.h"
#include "Emit/DescribeCall.h"

namespace launchfix {

static const char *const NeedsOwnKernel =
    "this launch needs the kernel as it is; give it a copy of the kernel";

/// Any shape if possible; else the grid alone, where that is what is wrong.
static Resizing chooseResizing(const Judgement &Launch, const Instance &One,
                               Coverage Allowed, const KernelEdit *Given,
                               SourceFiles &Sources) {
  Resizing Found = Given && !Given->needsNewShape() && Given->preserves(One)
                       ? resize(Given->under(One), Allowed)
                       : findResizing(One, Allowed, Sources);
  if (Found.Flaw && !Launch.IsBuggy &&
      (Launch.has(Rule::FixedGrid) || Launch.has(Rule::SingleBlock) ||
       Launch.has(Rule::UnderfilledGrid)))
    if (std::optional<Resizing> Grid = findGridResizing(One, Sources);
        Grid && (!Grid->Flaw || !Found.Shape.strides()))
      Found = std::move(*Grid);
  if (Launch.has(Rule::GridLimit) &&
      (Found.Flaw ||
       !llvm::all_of(Found.Shape.axes(), std::mem_fn(&ItemAxis::isResized))))
    if (std::optional<Resizing> Grid = findGridResizing(One, Sources);
        Grid && !Grid->Flaw)
      Found = std::move(*Grid);
  return Found;
}

OrRefusal<FixBuilder::Proposal> FixBuilder::propose(const Judgement &Launch,
                                                    const Instance &One,
                                                    Strategy Form,
                                                    const KernelEdit *Given) {
  const LaunchSite &Site = One.site();
  if (Site.Frozen)
    return *Site.Frozen;
  if (Launch.HasHazard) {
    OrRefusal<Repair> Mended = Given ? Refusal{NeedsOwnKernel, Site.Where}
                                     : repairHazards(Launch, One, Styles);
    if (Mended) {
      Proposal Repaired{Mended->Edits, {}, Mended->Caveat};
      if (!Mended->Caveat)
        Repaired.Compared = Mended->Kernel;
      return Repaired;
    }
    if (!isOverLimit(Launch))
      return Mended.refusal();
  }
  Coverage Allowed = Launch.IsBuggy ? Coverage::MayGrow : Coverage::Same;
  Proposal Plain{{}, {}, Refusal{caveatOfBug(Launch), Site.Chevrons}};
  if (One.usesHelper()) {
    OrRefusal<RenewedCall> New =
        Given ? Refusal{NeedsOwnKernel, Site.Where} : renewCall(One, Sources);
    if (!New)
      return New.refusal();
    if (New->Head)
      Plain.Launch = {*New->Head};
    else
      std::tie(Plain.Call, Plain.Helper) = std::pair(New->Call, Hints());
    return Plain;
  }
  if (Launch.has(Rule::SwappedArguments) && !Given) {
    Plain.Launch = swapGridAndBlock(Site, Sources);
    return Plain;
  }

  Resizing Found = Form == Strategy::Regroup
                       ? findRegrouping(One, Sources)
                       : chooseResizing(Launch, One, Allowed, Given, Sources);
  if (Found.Flaw && Launch.has(Rule::TruncatedGrid) && !Given &&
      !Site.Grid.HasSideEffects)
    if (std::optional<Edit> Rounded = roundUp(One, Sources)) {
      Plain.Launch = {*Rounded};
      return Plain;
    }
  if (Found.Flaw)
    return *Found.Flaw;
  // The same threads in other blocks would hide the finding, and not mend it.
  if (Launch.has(Rule::FixedGrid) && Launch.Result.Findings.size() == 1 &&
      !Found.Shape.strides() && !Given)
    return Refusal{
        "its loop is not of a form that is known to suit any grid; start it at "
        "the global index, and step it by blockDim.x * gridDim.x",
        One.Kernel->Where};
  if (Form == Strategy::Regroup &&
      (!Launch.faultsOnlyBlock() ||
       (Launch.has(Rule::UnderfilledGrid) && findMapping(One).strides())))
    return Refusal{"other blocks of the same threads would not mend it",
                   Site.Chevrons};
  if (Launch.IsBuggy && !Found.addedParameters().empty() &&
      known(One.blocks() * One.threadsPerBlock()) == 0)
    return Refusal{
        "the launch does not tell how many items there are; pass their number "
        "to the kernel, and test its index against that",
        Site.Chevrons};
  for (const ItemAxis &Along : Found.Shape.axes())
    if (Launch.IsBuggy && !Along.isResized() &&
        (Launch.has(Rule::InvalidLaunch) || Along.isGuarded()))
      return Refusal{
          std::string("the kernel ties its work to the blocks along ") +
              "xyz"[Along.Dimension],
          One.Kernel->Where};
  if (Form == Strategy::GridStride || Launch.has(Rule::GridLimit))
    useStrideLoops(Found, Launch.has(Rule::GridLimit), Sources);
  if (Form == Strategy::Exchange)
    useAxesExchanged(Found, Sources);
  if (Given && !(Found.Edit && Found.Edit->hasTextOf(*Given)))
    return Refusal{NeedsOwnKernel, Site.Where};

  const Hints Told = findHints(Found);
  // The old shape is handed over also where its text may not be left out.
  if (!Launch.IsBuggy &&
      (Site.Grid.MustRun || Site.Block.MustRun || Told.NeedsOldBlock))
    Found.require(Predicate::SameItems);
  if (Launch.HasHazard)
    if (Objection Flaw = checkWithinLimits(Launch, Found))
      return *Flaw;
  OrRefusal<HelperCall> Call = describeCall(Found, Allowed, Sources);
  if (!Call)
    return Call.refusal();
  if (Launch.IsBuggy && Call->HasSideEffects)
    return Refusal{
        Site.sideEffect() +
            " may have a side effect; compute it in a variable first",
        Site.Chevrons};
  if (!Given && Launch.Result.Findings.size() == 1 &&
      Launch.has(Rule::HardCodedBlock))
    if (Objection Clumsy = findClumsiness(One))
      return *Clumsy;
  return Proposal{{},
                  Found.Edit,
                  Launch.IsBuggy ? Plain.Caveat : Found.Caveat,
                  Found.KeepsBlock,
                  Told,
                  *Call};
}

} // namespace launchfix
