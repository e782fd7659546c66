// What a fix may do with the text of host code, with no change in behaviour.

#ifndef LAUNCHFIX_LOWER_SIDEEFFECTS_H
#define LAUNCHFIX_LOWER_SIDEEFFECTS_H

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
    /// To run it twice is to run it once, as with a call that may set errno.
    Repeat,
    /// It has a side effect, which is over once the value is there.
    Move,
    /// It must stay where it is. A temporary, for one, lives until the kernel
    /// is launched.
    None,
  };
  Kind Is = Drop;
  /// The part that allows no more.
  const clang::Stmt *Cause = nullptr;

  bool hasSideEffects() const { return Is > Repeat; }
};

/// S may be null.
Freedom freedomOf(const clang::Stmt *S, const clang::ASTContext &Context);

inline bool mayDrop(const clang::Stmt *S, const clang::ASTContext &Context) {
  return freedomOf(S, Context).Is == Freedom::Drop;
}

} // namespace launchfix

#endif
