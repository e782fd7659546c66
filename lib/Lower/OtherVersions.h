// Whether a statement that only computes a value here does no more in any other
// build, nor in another instantiation of its template.

#ifndef LAUNCHFIX_LOWER_OTHERVERSIONS_H
#define LAUNCHFIX_LOWER_OTHERVERSIONS_H

#include "Lower/Lowering.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace launchfix {

/// There are two ways to know. The declarations that a launch depends on are
/// parsed in each build that could change them, and all those parses have to
/// agree. Any other text, and all that it names, must have only one version.
class OtherVersions {
public:
  explicit OtherVersions(UnitLowering &Outer) : Outer(Outer) {}

  /// Allows for instantiations of D in which `if constexpr` drops the launch,
  /// as no proof looks at those.
  void addInstancesOf(const clang::FunctionDecl *D);
  /// The parses show what a declaration names, but not what its callees do.
  bool isPlainDeclaration(const Span &Where, const clang::Expr *Init) const;
  bool isPlainStatement(const Span &Where, const clang::Stmt *Code) const;

private:
  bool isSameInAllInstances(const Span &Where) const;

  UnitLowering &Outer;
  llvm::DenseSet<const clang::FunctionDecl *> Patterns;
  /// Where the expressions that depend on the instantiation begin.
  std::set<Span> Dependent;
};

} // namespace launchfix

#endif
