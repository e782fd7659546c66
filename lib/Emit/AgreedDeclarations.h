// One declaration is parsed in several builds and instantiations. It may go
// only if all of them say so.

#ifndef LAUNCHFIX_EMIT_AGREEDDECLARATIONS_H
#define LAUNCHFIX_EMIT_AGREEDDECLARATIONS_H

#include "IR/Unit.h"
#include "llvm/ADT/ArrayRef.h"

namespace launchfix {

/// In the order of the text. A build that compiles a declaration and does not
/// list it, as after an error, has not said that it may go.
std::vector<PlainDeclaration>
agreedDeclarations(llvm::ArrayRef<const Unit *> Units);

} // namespace launchfix

#endif
