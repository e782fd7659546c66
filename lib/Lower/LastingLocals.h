// A local that loses its last use draws a warning. One that is declared in a
// block is then removed or kept quiet; any other has to stay in use.

#ifndef LAUNCHFIX_LOWER_LASTINGLOCALS_H
#define LAUNCHFIX_LOWER_LASTINGLOCALS_H

#include "Lower/Spans.h"
#include "clang/AST/Stmt.h"

namespace launchfix {

/// Whether to drop Size, a grid or a block, may leave such a local unused.
/// IsInMacro is true of a launch in the body of a macro.
bool needsLastingLocal(const clang::Stmt *Size, Spans &Places, bool IsInMacro);

} // namespace launchfix

#endif
