// Whether a statement stands alone in every build, so that another can go
// before it, or it can go itself, with no effect on its neighbours.

#ifndef LAUNCHFIX_LOWER_STATEMENTEDGES_H
#define LAUNCHFIX_LOWER_STATEMENTEDGES_H

#include "Lower/Gaps.h"

namespace launchfix {

/// Whether, in every build, what follows Before begins a statement that no
/// #pragma or macro applies to. Previous is the text that gives the statement
/// before it its last token: perhaps a macro that brings its own semicolon.
bool isBetweenStatements(llvm::ArrayRef<Token> Before, const Span &Previous,
                         const Gaps &Unseen);

/// The same at file scope, where an #include or a #pragma stands alone.
bool isBetweenDeclarations(llvm::ArrayRef<Token> Before);

} // namespace launchfix

#endif
