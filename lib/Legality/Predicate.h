// What a proof needs and could not show, so that the launch has to test it.

#ifndef LAUNCHFIX_LEGALITY_PREDICATE_H
#define LAUNCHFIX_LEGALITY_PREDICATE_H

#include "Symbolic/Sym.h"
#include <vector>

namespace launchfix {

struct Predicate {
  enum Kind {
    /// [count, written, others...]: the first count elements of one array
    /// overlap those of no other, except element for element.
    Apart,
    /// [count] is exact as a float.
    FitsFloat,
  };
  Kind Is;
  /// In the kernel's terms.
  std::vector<Sym> Operands;

  bool operator==(const Predicate &Other) const {
    return Is == Other.Is && Operands == Other.Operands;
  }
};

inline const char *nameOf(Predicate::Kind Is) {
  return Is == Predicate::Apart ? "apart" : "fits_float";
}

} // namespace launchfix

#endif
