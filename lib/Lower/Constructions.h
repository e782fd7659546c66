// The sizes that global objects start with, as in `Layer hidden(784, 10);`. The
// constructor is often in another file, so each unit notes its own half.

#ifndef LAUNCHFIX_LOWER_CONSTRUCTIONS_H
#define LAUNCHFIX_LOWER_CONSTRUCTIONS_H

#include "IR/Unit.h"
#include "Lower/Survey.h"

namespace launchfix {

/// Leaves out the members that this unit may change later.
Constructions findConstructions(clang::ASTContext &Context, const Survey &Code);

} // namespace launchfix

#endif
