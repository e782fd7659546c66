// The safety conditions, numbered as in docs/safety.md.

#ifndef LAUNCHFIX_LEGALITY_CONDITIONS_H
#define LAUNCHFIX_LEGALITY_CONDITIONS_H

#include "Legality/Proof.h"

namespace launchfix {

enum class Condition {
  None = 0,
  GeometryOnlyInIndex = 2,
  SameIndices = 4,
  AddedThreadsIdle = 5,
  RealStrideLoop = 6,
  IndependentWork = 7,
  OrderKept = 8,
};

/// Set by a test program alone, to show that the soundness test can fail.
inline Condition SkippedCondition = Condition::None;

inline bool enforces(Condition Wanted) { return Wanted != SkippedCondition; }

/// Why another shape might do other work (conditions 1 to 6).
Objection checkWork(const Instance &Launch, const Mapping &Shape,
                    Coverage Allowed);
/// Why one of Shape.Loops is no real stride loop (condition 6).
Objection checkStrideLoop(const Trace &Device, const Mapping &Shape, LoopId Id);

// These complete a proof that has its launch and its mapping.

/// Whether items that shared a thread may be parted (conditions 7 and 8).
void checkIndependence(Proof &Result);
/// Whether the kernel combines its items into results that are the same for
/// any number of blocks of the present size (condition 3).
void checkReduction(Proof &Result);

} // namespace launchfix

#endif
