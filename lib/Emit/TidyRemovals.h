// Takes out, with a deleted statement, what would be orphaned: its line, its
// comments, a blank line, and a namespace that held nothing else.

#ifndef LAUNCHFIX_EMIT_TIDYREMOVALS_H
#define LAUNCHFIX_EMIT_TIDYREMOVALS_H

#include "Emit/DeadVariables.h"

namespace launchfix {

struct DeadStatement {
  Span Where;
  /// What it declares or assigns to.
  std::vector<llvm::StringRef> Names;
  /// See Removal::After.
  std::set<size_t> After;
};

/// The fixes that together take every other mention of a name, if any do.
using FindKillers =
    llvm::function_ref<std::optional<std::set<size_t>>(const Span &Name)>;

/// Neighbours become one removal.
std::vector<Removal> tidyRemovals(std::vector<DeadStatement> Statements,
                                  FindKillers KillersOf, SourceFiles &Sources);

/// The line above a launch, if it is a comment that gives the old sizes.
Span findCommentOnSizes(const Span &Launch, SourceFiles &Sources);

} // namespace launchfix

#endif
