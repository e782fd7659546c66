// The text of a launch: which pieces can be replaced, and which repeated.

#ifndef LAUNCHFIX_LOWER_LAUNCHTEXT_H
#define LAUNCHFIX_LOWER_LAUNCHTEXT_H

#include "Lower/Lowering.h"

namespace launchfix {

/// Finds text at the level where `<<<` is written: in a file, in the argument
/// of a macro, or in its body.
class LaunchText {
public:
  LaunchText(UnitLowering &Outer, clang::SourceLocation Chevron);

  Span find(clang::SourceRange Tokens);
  Argument describe(const clang::Expr *E);

  /// The macro in whose body the launch is, if any.
  llvm::StringRef Macro;

private:
  Argument describe(const clang::Expr *E, clang::QualType Wanted);
  Span withFeatureTest(Span Text) const;
  llvm::StringRef textOf(const clang::Stmt *S);
  clang::SourceLocation lift(clang::SourceLocation Where, bool IsFirst);

  UnitLowering &Outer;
  const clang::SourceManager &Sources;
  unsigned ArgumentDepth = 0;
  clang::FileID Level;
};

/// A macro may hold several arguments, which then have no text of their own.
void separate(llvm::MutableArrayRef<Argument *> Arguments, const Span &Inside,
              UnitLowering &Outer);

} // namespace launchfix

#endif
