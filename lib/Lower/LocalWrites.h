// Where a tree may change its own variables.

#ifndef LAUNCHFIX_LOWER_LOCALWRITES_H
#define LAUNCHFIX_LOWER_LOCALWRITES_H

#include "IR/Tree.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace launchfix {

/// Calls See with each use of a variable that is not a plain read, and with the
/// nearest place that is known.
inline void forEachWrite(const Node &N, Span Where,
                         llvm::function_ref<void(size_t, const Span &)> See,
                         bool IsRead = false) {
  Where = N.Where ? N.Where : Where;
  if (N.Is == Op::Local && !IsRead)
    See(N.Number, Where);
  for (const Node &Kid : N.Kids)
    forEachWrite(Kid, Where, See,
                 N.Is == Op::Load || (N.Is == Op::Offset && IsRead));
}

} // namespace launchfix

#endif
