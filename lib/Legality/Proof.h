// Whether another shape would leave the results of one launch as they are.

#ifndef LAUNCHFIX_LEGALITY_PROOF_H
#define LAUNCHFIX_LEGALITY_PROOF_H

#include "Legality/Work.h"

namespace launchfix {

struct Proof {
  Instance Launch;
  Work Shape;
  /// Why it would not. Shape still tells what work there is.
  Objection Flaw;
  Proviso Terms;
  /// Whether only the grid may change.
  bool KeepsBlock = false;

  bool isSafe() const { return !Flaw && Terms.Caveat.empty(); }
};

} // namespace launchfix

#endif
