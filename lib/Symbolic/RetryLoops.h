// The usual way to write an atomic that the hardware lacks:
//
//   old = *p;
//   do {
//     assumed = old;
//     old = atomicCAS(p, assumed, f(assumed));
//   } while (assumed != old);
//
// Unlike a lock, it never waits: it goes round only if another thread got on.

#ifndef LAUNCHFIX_SYMBOLIC_RETRYLOOPS_H
#define LAUNCHFIX_SYMBOLIC_RETRYLOOPS_H

#include "Symbolic/Trace.h"

namespace launchfix {

/// Makes each such loop one atomic, which commutes with no other.
void foldRetryLoops(Trace &Device);

} // namespace launchfix

#endif
