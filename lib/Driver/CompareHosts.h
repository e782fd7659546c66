// Compares a function that launches kernels with what its fixes make of it.
//
// A fix may give launches to the helper, pass them further arguments, compute
// values ahead in new variables, and remove variables that lost their use. Both
// versions are written out without all that, and must then be the same.

#ifndef LAUNCHFIX_DRIVER_COMPAREHOSTS_H
#define LAUNCHFIX_DRIVER_COMPAREHOSTS_H

#include "IR/Unit.h"
#include "Source/SourceFiles.h"
#include "Symbolic/Execute/Execute.h"

namespace launchfix {

/// What else has changed; empty if nothing has. Callees are those of Before.
/// Original gives the place in Before's text for one in After's.
std::string compareHosts(const Function &Before, const Function &After,
                         const FindCallee &Callees,
                         llvm::function_ref<Span(Span)> Original,
                         SourceFiles &OldText, SourceFiles &NewText);

} // namespace launchfix

#endif
