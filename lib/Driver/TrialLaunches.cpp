// The launches and kernels of the patched text, proved as they are written.

#include "Driver/Trial.h"
#include "Legality/Conditions.h"
#include "Legality/Exchanged.h"
#include "Legality/LocalSize.h"
#include "Legality/SameWork.h"
#include "Legality/SizedLaunch.h"
#include "Limits/Budget.h"
#include "Program/OpenCl/KernelFinder.h"
#include "Rules/Hazards.h"

namespace launchfix {

static Objection checkCall(const Instance &Before, const Instance &After) {
  std::optional<OrRefusal<Contract>> Terms = readContract(After);
  std::string Why = "its call to the helper could not be read back";
  if (Terms && *Terms) {
    std::optional<Breach> Fault = checkContract(After, **Terms);
    if (!Fault)
      return std::nullopt;
    Why = Fault->Why.Message;
  }
  return Refusal{Why, Before.site().Chevrons};
}

static Objection checkKernel(const Instance &Before, const Instance &After,
                             const EditedKernel &Change) {
  Instance Edited = Before;
  Edited.takeKernel(After);
  for (unsigned D : Change.Bounds)
    Edited.Arguments.push_back(Before.total(D));
  if (Change.LoopsAlong && Edited.Arguments.size() < After.Arguments.size())
    Edited.Arguments.push_back(Before.Grid[*Change.LoopsAlong]);
  if (Edited.Arguments.size() != After.Arguments.size())
    return Refusal{"its launch would reach another kernel",
                   Before.site().Where};
  const Types Allowed = Change.Widens ? Types::MayWiden : Types::Same;
  if (Change.LoopsAlong)
    return checkSameBlocks(Before, Edited, *Change.LoopsAlong, Allowed);
  return Change.ExchangesAxes ? checkExchanged(Before, Edited)
                              : checkSameWork(Before, Edited, Allowed);
}

void Trial::checkLaunches() {
  for (const Verdict &Launch : Result.Verdicts)
    if (Launch.FixIndex && Chosen.count(*Launch.FixIndex) &&
        llvm::is_contained(Result.Fixes[*Launch.FixIndex].HelperUses,
                           Launch.Launch))
      if (Objection Flaw =
              Result.Fixes[*Launch.FixIndex].IsOpenCl
                  ? checkEnqueue(Launch.Chevrons.atBegin())
                  : checkLaunch(Launch.Chevrons.atBegin(), checkCall))
        Failed.try_emplace(*Launch.FixIndex, *Flaw);
  for (const Verdict &Launch : Result.Verdicts)
    if (Launch.FixIndex && Chosen.count(*Launch.FixIndex))
      if (Objection Flaw = checkMended(Launch))
        Failed.try_emplace(*Launch.FixIndex, *Flaw);
  for (size_t Index : Chosen)
    for (const auto &Entry : Result.Fixes[Index].EditedKernels)
      if (Objection Flaw = checkLaunch(
              Entry.first, [&](const Instance &Before, const Instance &After) {
                return checkKernel(Before, After, Entry.second);
              }))
        Failed.try_emplace(Index, *Flaw);
}

/// It is proved again as it is now written.
Objection Trial::checkEnqueue(const Span &Place) {
  const Budget Fixing(Budget::Fixing, Place.File);
  if (!Fixing.failure().empty())
    return Refusal{Fixing.failure(), Place};
  // Another build was parsed for the sake of a launch of CUDA's.
  if (!Old.buildName().empty())
    return std::nullopt;
  const Span At = patched(Place);
  if (New.launchAt(At).empty() || !New.launchAt(At).front()->Site->OpenCl)
    return Refusal{"its enqueue could not be analysed afterwards", Place};
  const Enqueue::Sizer Written =
      New.launchAt(At).front()->Site->OpenCl->SizedBy;
  const OrRefusal<Enqueue::Sizer> Proved = proveEnqueue(New, At);
  if (!Proved)
    return Refusal{Proved.refusal().Message, Place};
  if (Written == Enqueue::Caller || Written > *Proved)
    return Refusal{"its call to the helper could not be read back", Place};
  return std::nullopt;
}

/// No input may be left that shows a bug which was repaired.
Objection Trial::checkMended(const Verdict &Launch) {
  RuleSet Bugs;
  for (const Finding &Each : Launch.Findings)
    if (info(Each.Id).IsBug)
      Bugs.insert(Each.Id);
  if (Bugs.empty())
    return std::nullopt;
  return checkLaunch(Launch.Chevrons.atBegin(),
                     [&](const Instance &, const Instance &After) -> Objection {
                       for (const Hazard &Left :
                            findHazards(After.believed(), Bugs, Bugs, Patched))
                         return Refusal{Left.Message, Launch.Chevrons};
                       return std::nullopt;
                     });
}

} // namespace launchfix
