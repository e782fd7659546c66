// The findings on one launch as it is written, over all its instances.

#ifndef LAUNCHFIX_DRIVER_JUDGE_H
#define LAUNCHFIX_DRIVER_JUDGE_H

#include "Driver/PlanLaunches.h"
#include "Rules/Reasons.h"
#include "Rules/Rules.h"
#include "Transform/Resizing.h"

namespace launchfix {

struct Judgement {
  Verdict Result;
  LaunchSettings Asked;
  /// Those that are reached and analysed.
  std::vector<Instance> Instances;
  /// Whether that is all of them, each with its kernel.
  bool IsComplete = true;
  /// What kept the first of the others from being analysed, if that is known.
  std::string Problem;
  /// Why they are known only in part, if none is known whole.
  std::string Gap;

  bool has(Rule Id) const {
    return llvm::any_of(Result.Findings,
                        [&](const Finding &F) { return F.Id == Id; });
  }
  /// Whether other blocks of the same warps would answer every finding.
  bool faultsOnlyBlock() const {
    return !IsBuggy && !HasHazard &&
           llvm::all_of(Result.Findings, isAboutWarpsPerBlock);
  }
  /// Whether it has a bug, be that reported or not.
  bool IsBuggy = false;
  /// Whether a finding is one of Rules/Hazards.h, which have their own repairs.
  bool HasHazard = false;
  /// Why its findings are not worth reporting unless they get a fix.
  std::optional<Reason> Doubt;
};

Judgement judge(Program &Code, const Span &Place, const PlanOptions &Options,
                SourceFiles &Sources);

} // namespace launchfix

#endif
