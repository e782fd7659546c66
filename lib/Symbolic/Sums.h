// The floating-point sums of a kernel, with the products that a compiler could
// fuse with them.

#ifndef LAUNCHFIX_SYMBOLIC_SUMS_H
#define LAUNCHFIX_SYMBOLIC_SUMS_H

#include "Symbolic/Trace.h"

namespace launchfix {

/// The floating-point operation that made a value.
enum class RealStep {
  /// One that a compiler may see through, such as a copy or a conversion.
  Other,
  /// One whose result is never fused, such as `fmaf` or `__fmul_rn`.
  Final,
  Negation,
  Sum,
  Difference,
  Product,
  /// A division or a function. It may branch, and may end in a product.
  Routine,
  /// A product or a quotient of complex numbers, with sums of its own.
  Complex,
};

RealStep realStepOf(const Origin *From);

/// A product or a routine's result that is an operand of a sum.
struct Addend {
  Atom Value;
  /// Whether a branch may put another value in its place.
  bool IsChosen = false;
  bool IsNegated = false;
};

/// Each sum or difference that has any. They are followed through locals,
/// branches, loops and memory that the same thread wrote, and through a step
/// that vanishes if its other operand is 0 or 1, where that MayBeNeutral.
std::map<Atom, std::vector<Addend>>
findAddends(const Trace &Run, llvm::function_ref<bool(Sym)> MayBeNeutral);

} // namespace launchfix

#endif
