// A type may hold code that runs, as in `float a[next()]`.

#ifndef LAUNCHFIX_LOWER_ARRAYBOUNDS_H
#define LAUNCHFIX_LOWER_ARRAYBOUNDS_H

#include "clang/AST/Expr.h"

namespace launchfix {

/// What may run because of the type that a declaration or an expression spells.
llvm::SmallVector<const clang::Expr *> boundsIn(const clang::Decl *D);
llvm::SmallVector<const clang::Expr *> boundsIn(const clang::Expr *E);

} // namespace launchfix

#endif
