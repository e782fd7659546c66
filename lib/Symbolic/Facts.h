// Proves inequalities between Syms. It may fail to prove a true one; it never
// proves a false one.

#ifndef LAUNCHFIX_SYMBOLIC_FACTS_H
#define LAUNCHFIX_SYMBOLIC_FACTS_H

#include "Symbolic/Sym.h"

namespace launchfix {

/// `Smaller < Larger`, in the integers.
struct Inequality {
  Sym Smaller, Larger;
  /// AsUnsigned and As64Bits, as the program makes it.
  int64_t Comparison = 0;
};

/// What Condition says, if it is a comparison or the negation of one, and
/// wrapping cannot be what made it true.
std::optional<Inequality> asInequality(Sym Condition);

class Facts {
public:
  void assume(Sym Condition) { Conditions.push_back(Condition.resolved()); }
  void assumeAtLeast(Sym A, Sym B) { assume(negation(less(A, B))); }

  bool provesAtLeast(Sym A, Sym B) const;
  bool provesEqual(Sym A, Sym B) const {
    return provesAtLeast(A, B) && provesAtLeast(B, A);
  }

private:
  std::vector<Sym> Conditions;
};

} // namespace launchfix

#endif
