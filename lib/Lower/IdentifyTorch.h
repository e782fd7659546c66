// What PyTorch's functions do, whether its own headers declare them or the
// built-in ones that stand in for those.

#ifndef LAUNCHFIX_LOWER_IDENTIFYTORCH_H
#define LAUNCHFIX_LOWER_IDENTIFYTORCH_H

#include "IR/KnownFunctions.h"

namespace clang {
class Decl;
class FunctionDecl;
class NamespaceDecl;
} // namespace clang

namespace launchfix {

/// Whether D is PyTorch's, and not something of the user's in its namespaces.
bool isTorch(const clang::Decl *D);
/// Whether the built-in declarations stand in for this namespace.
bool isStandIn(const clang::NamespaceDecl *Namespace);

/// Unknown for a function that is not PyTorch's.
Role identifyTorch(const clang::FunctionDecl *Callee);
/// Whether Callee only computes a value, but throws if its operands are wrong.
bool checksItsOperands(const clang::FunctionDecl *Callee);

} // namespace launchfix

#endif
