// What a fix may do with the text of host code, with no change in behaviour.

#ifndef LAUNCHFIX_LOWER_SIDEEFFECTS_H
#define LAUNCHFIX_LOWER_SIDEEFFECTS_H

#include "llvm/ADT/SmallVector.h"
#include <cstdint>

namespace clang {
class ASTContext;
class Stmt;
} // namespace clang

namespace launchfix {

struct Freedom {
  /// Each allows all that follow it.
  enum Kind : uint8_t {
    /// It only computes a value, and may be left out.
    Drop,
    /// It only computes a value, but a build needs its text.
    Keep,
    /// To run it twice is to run it once, as with a call that may set errno.
    Repeat,
    /// The same, but it may throw.
    Check,
    /// It has a side effect, which is over once the value is there.
    Move,
    /// It must stay where it is. A temporary, for one, lives until the kernel
    /// is launched.
    None,
  };
  Kind Is = Drop;
  /// The part that allows no more.
  const clang::Stmt *Cause = nullptr;

  bool hasSideEffects() const { return Is > Check; }
};

/// S may be null.
Freedom freedomOf(const clang::Stmt *S, const clang::ASTContext &Context);

/// That of S itself, without its parts.
Freedom::Kind ownFreedomOf(const clang::Stmt *S,
                           const clang::ASTContext &Context);

/// What runs with S, which is not quite its children. Some may be null.
llvm::SmallVector<const clang::Stmt *> partsOf(const clang::Stmt *S);

inline bool mayDrop(const clang::Stmt *S, const clang::ASTContext &Context) {
  return freedomOf(S, Context).Is == Freedom::Drop;
}

} // namespace launchfix

#endif
