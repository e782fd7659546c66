// What a proof needs and could not show, so that the launch has to test it.
// Where one fails, the launch keeps its old shape.

#ifndef LAUNCHFIX_LEGALITY_PREDICATE_H
#define LAUNCHFIX_LEGALITY_PREDICATE_H

#include "Symbolic/Sym.h"
#include <vector>

namespace launchfix {

struct Predicate {
  enum Kind {
    /// The old shape is one that runs, has a thread for each guarded item, and
    /// has one thread along each axis that the mapping does not resize.
    SameItems,
    /// The old grid has more than one block.
    ManyBlocks,
    /// [count, written, others...]: the first count elements of one array
    /// overlap those of no other, except element for element.
    Apart,
    /// [number written, array, count, array, count...]: the arrays that are
    /// written come first, and overlap no other.
    Separate,
    /// [value, number]
    AtLeast,
    Equals,
  };
  Kind Is;
  /// In the kernel's terms.
  std::vector<Sym> Operands;

  bool operator==(const Predicate &Other) const {
    return Is == Other.Is && Operands == Other.Operands;
  }
};

inline const char *nameOf(Predicate::Kind Is) {
  switch (Is) {
  case Predicate::SameItems:
    return "the old shape runs the same items";
  case Predicate::ManyBlocks:
    return "the old grid has several blocks";
  case Predicate::Apart:
    return "apart";
  case Predicate::Separate:
    return "separate";
  case Predicate::AtLeast:
    return "at least";
  case Predicate::Equals:
    return "equal";
  }
  llvm_unreachable("not a kind of predicate");
}

} // namespace launchfix

#endif
