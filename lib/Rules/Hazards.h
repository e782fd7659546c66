// The bugs that show at some run-time size, or that only a caller shows. There
// is one function for each rule, as in Checks.h.

#ifndef LAUNCHFIX_RULES_HAZARDS_H
#define LAUNCHFIX_RULES_HAZARDS_H

#include "Rules/Example.h"
#include "Rules/Rule.h"

namespace launchfix {

/// A finding, with what a repair has to know.
struct Hazard {
  std::string Message;
  /// The axis that is at fault, if one is.
  unsigned Dimension = 0;
  /// What the launch lacks, in the host's terms: a count, a stream, or the
  /// bytes to opt in to.
  std::optional<Sym> Lacks;
  /// Set by findHazards: the rule, and the function whose inputs show the bug.
  Rule Id = {};
  const Function *Root = nullptr;
};
using MaybeHazard = std::optional<Hazard>;

/// The kernel need not be known. Selected are the rules that were asked for by
/// name, which makes narrow-index try every size.
std::vector<Hazard> findHazards(const Instance &Launch, const RuleSet &Enabled,
                                const RuleSet &Selected, SourceFiles &Sources);

// Of any launch.
MaybeHazard checkCallersSizes(Arrival &On);
MaybeHazard checkGridLimit(Arrival &On);
MaybeHazard checkBlockLimit(Arrival &On);
MaybeHazard checkEmptyGrid(Arrival &On);
MaybeHazard checkDefaultStream(Arrival &On);
MaybeHazard checkUncheckedLaunch(Arrival &On);

// Of one whose kernel is seen.
MaybeHazard checkCrossedAxes(Arrival &On, const Mapping &Shape);
MaybeHazard checkShortGrid(Arrival &On, const Mapping &Shape);
MaybeHazard checkUnguardedTail(Arrival &On);
MaybeHazard checkSharedSize(Arrival &On, bool TakesAnySize);
MaybeHazard checkReductionBlock(Arrival &On);
MaybeHazard checkNarrowIndex(Arrival &On, Sizes Tried);

/// Whether some input takes Size, which users know as Name, above Limit.
MaybeHazard checkLimit(Arrival &On, Sym Size, int64_t Limit,
                       llvm::StringRef Name);
/// The operations of the kernel whose results some input makes too large.
std::set<const Node *> findOverflows(Arrival &On);
/// The offset of an access into dynamic shared memory, if it is one.
std::optional<Sym> dynamicSharedOffset(const Effect &E);

} // namespace launchfix

#endif
