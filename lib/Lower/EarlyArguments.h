// A launch computes its arguments after the values between its chevrons, and a
// fix computes the count before them.

#ifndef LAUNCHFIX_LOWER_EARLYARGUMENTS_H
#define LAUNCHFIX_LOWER_EARLYARGUMENTS_H

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class ASTContext;
class Expr;
} // namespace clang

namespace launchfix {

/// Whether the order could show, even if neither side changes what the other
/// reads. In `<<<v.at(0), 1>>>(v[0])`, the first is the other's only check.
bool followsChevrons(const clang::Expr *Passed,
                     llvm::ArrayRef<const clang::Expr *> Chevrons,
                     const clang::ASTContext &Context);

} // namespace launchfix

#endif
