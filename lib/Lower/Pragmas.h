// OpenMP's pragmas and their like are not parsed. The statement under one may
// run in many threads or in none, and on copies of its variables.

#ifndef LAUNCHFIX_LOWER_PRAGMAS_H
#define LAUNCHFIX_LOWER_PRAGMAS_H

#include "Lower/Lowering.h"

namespace launchfix {

/// A pragma that is not known to leave values alone, with its statement.
struct Construct {
  Span Where;
  /// The words that may name a variable which it copies or changes.
  llvm::StringSet<> Names;
  /// Whether the statement is known to be free to name further variables.
  bool AdmitsNames = true;
  /// Whether its braces hold sections, each of which is a single statement.
  bool HoldsSections = false;
};

/// Those in a function of the host, in any build and through any macro.
std::vector<Construct> findConstructs(UnitLowering &Outer,
                                      const clang::FunctionDecl *Holder);

/// Keeps proofs from the variables of Host that a construct names, and from the
/// outer ones that its statement may write to.
void distrustVariables(const Construct &Each, Function &Host);

/// Whether each construct around Call admits the names that a fix may add.
bool admitsNames(UnitLowering &Outer, const clang::Expr *Call,
                 const clang::FunctionDecl *Holder);

} // namespace launchfix

#endif
