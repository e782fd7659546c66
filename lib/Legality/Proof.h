// Whether another shape would leave the results of one launch as they are.
//
//   Instance -> findMapping -> the conditions of docs/safety.md -> Proof

#ifndef LAUNCHFIX_LEGALITY_PROOF_H
#define LAUNCHFIX_LEGALITY_PROOF_H

#include "Legality/Mapping.h"
#include "Legality/Predicate.h"

namespace launchfix {

/// Whether a fix may reach items that the launch missed.
enum class Coverage { Same, MayGrow };

struct Proof {
  /// With one thread along the axes that are tested to have one.
  Instance Launch;
  Mapping Shape;
  /// Why it might not. Shape still tells what work there is.
  Objection Flaw;
  /// Whether the only flaw is that two pointers are not known to be apart.
  bool OnlyMayOverlap = false;
  /// What may change although there is no flaw; then a fix is unsafe.
  Objection Caveat;
  /// The proof holds in a run in which these do.
  std::vector<Predicate> Predicates;
  /// Whether only the grid may change.
  bool KeepsBlock = false;
  /// Whether the proof rests on the items of each warp staying together.
  bool KeepsWarps = false;

  void require(Predicate::Kind Is, std::vector<Sym> Operands = {});
  bool isSafe() const { return !Flaw && !Caveat; }
};

/// That the grid and the block may change.
Proof proveAnyShape(const Instance &Launch, Coverage Allowed);
/// That the grid may change, since whole blocks take the items. Nothing, if no
/// loop strides that way.
std::optional<Proof> proveAnyGrid(const Instance &Launch);

/// That the launch's own warps may be put into other blocks.
Proof proveSameWarps(const Instance &Launch);

/// The first, or else that the grid of a reduction may.
Proof prove(const Instance &Launch, Coverage Allowed);

} // namespace launchfix

#endif
