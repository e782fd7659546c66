// Runs a function's tree on symbols.

#ifndef LAUNCHFIX_SYMBOLIC_EXECUTE_EXECUTE_H
#define LAUNCHFIX_SYMBOLIC_EXECUTE_EXECUTE_H

#include "IR/Unit.h"
#include "Symbolic/Trace.h"
#include <functional>

namespace launchfix {

/// The function that Caller means by Key, with its body if one is known.
using FindCallee = std::function<const Function &(const Function &Caller,
                                                  llvm::StringRef Key)>;

/// The launches that a host function reaches. What it cannot follow makes
/// values unknown.
Trace traceHost(const Function &Root, const FindCallee &Find);

/// The same, and through callees that have a gap. No proof may rest on it.
Trace traceHostPastGaps(const Function &Root, const FindCallee &Find);

/// What any one thread of a kernel does. What it cannot follow is an Obstacle.
Trace traceKernel(const Function &Kernel, const FindCallee &Find);

/// What one given thread of a one-dimensional block does. Loops of known length
/// are unrolled. With FollowsReals, real numbers add as if nothing were
/// rounded.
Trace traceThread(const Function &Kernel, const FindCallee &Find,
                  int64_t Thread, int64_t BlockSize, bool FollowsReals);

} // namespace launchfix

#endif
