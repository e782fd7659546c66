// The safety conditions, numbered as in docs/safety.md.

#ifndef LAUNCHFIX_LEGALITY_CONDITIONS_H
#define LAUNCHFIX_LEGALITY_CONDITIONS_H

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

} // namespace launchfix

#endif
