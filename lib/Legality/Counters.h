// What keeps the numbers that a launch works out from wrapping (condition 9).

#ifndef LAUNCHFIX_LEGALITY_COUNTERS_H
#define LAUNCHFIX_LEGALITY_COUNTERS_H

#include "Legality/Proof.h"

namespace launchfix {

/// The launch works each of Counts out as a long long, and has to test the
/// factors that could make one wrap.
void requireToFit(Proof &Result, llvm::ArrayRef<Sym> Counts);

/// A count to which each item along x adds up to Most has to fit an int.
void requireCountToFit(Proof &Result, int64_t Most);

/// Whether a guard's start is worked out from unsigned numbers, and may stand
/// for a negative one. The helper is then given it as a signed number, which is
/// right only with the old shape to fall back on.
bool hasUnsureStart(const Instance &Launch, const ItemAxis &Along);

} // namespace launchfix

#endif
