// Why a launch gets no finding. A reason states what was established about the
// launch, or else says what kept it from being judged.

#ifndef LAUNCHFIX_RULES_REASONS_H
#define LAUNCHFIX_RULES_REASONS_H

#include "Legality/Mapping.h"
#include "Rules/Rule.h"

namespace launchfix {

struct Reason {
  std::string Text;
  bool IsJudged;

  static Reason established(const llvm::Twine &Fact) {
    return {Fact.str(), true};
  }
  static Reason notJudged(const llvm::Twine &Why) { return {Why.str(), false}; }
};

/// What keeps even the rules from being run on a launch; else empty.
std::string whyUnreadable(const Instance &Launch);

/// For a launch in which the rules that are on found nothing. Unwanted is what
/// the others found.
Reason whyNoFinding(const Instance &Launch, const Mapping &Shape,
                    llvm::ArrayRef<Finding> Unwanted);

/// For a launch with a finding of a rule that is not on.
Reason whySwitchedOff(Rule Id);

/// For a kernel with an obstacle.
Reason whyNotFollowed(const Instance &Launch);

/// "shared memory", "a barrier" and so on, for a kernel that cooperates.
std::string meansOfCooperation(const Instance &Launch);

} // namespace launchfix

#endif
