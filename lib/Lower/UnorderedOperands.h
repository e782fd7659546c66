// Compilers differ in the order in which they compute operands: GCC takes a
// call's arguments from the right, and Clang from the left.

#ifndef LAUNCHFIX_LOWER_UNORDEREDOPERANDS_H
#define LAUNCHFIX_LOWER_UNORDEREDOPERANDS_H

#include "Lower/Survey.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace launchfix {

/// The operands in a host function that use what another operand may write.
llvm::DenseSet<const clang::Expr *>
findUnorderedOperands(const clang::FunctionDecl *Host, const Survey &Code);

} // namespace launchfix

#endif
