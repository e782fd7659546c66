// Pointers as polynomials.
//
// An unsigned subscript of 32 bits that has gone below zero puts a pointer far
// from its polynomial. An access there is out of bounds, but a comparison is
// not, so each pointer's excess is followed beside it.

#include "Symbolic/Execute/Executor.h"

namespace launchfix {

/// An excess of either sign, which cancels no other.
static Sym anyExcess() { return Sym(freshUnknown()) - freshUnknown(); }

Sym Executor::offset(const Node &N) {
  const auto [Pointer, Count] = evaluateBoth(N[0], N[1]);
  const Type Ty = N[1].Ty;
  const bool IsWidened = Ty.isInteger() && Ty.Size < 8;
  // One thread's values show no sign, and a subscript is widened by its own.
  if (Side == OneThread && IsWidened)
    return Pointer + wrapped(Count, Ty, true) * N.Number;
  const Sym Moved = Pointer + Count * N.Number;
  if (Side != Kernel)
    return Moved;

  Sym Excess = excessOf(Pointer);
  if (IsWidened && exact(Count, Ty) != Count) {
    Excess = Excess + apply("excess", Count.resolved()) * N.Number;
    HasExcess = true;
  }
  // `x + (i - 5u)` and `x + (i - 5)` are one polynomial.
  const auto [It, IsNew] = Excesses.try_emplace(Moved, Excess);
  if (It->second != Excess || (IsNew && Moved.atom() && Excess != 0))
    It->second.reset();
  return Moved;
}

/// A sum whose factors are natural.
Sym Executor::excessOf(Sym Pointer) {
  if (!HasExcess)
    return 0;
  if (const auto It = Excesses.find(Pointer); It != Excesses.end())
    return It->second ? *It->second : anyExcess();
  const Atom Own = Pointer.atom();
  if (const Origin *From = Result.originOf(Own);
      From && From->Is == Origin::LoopHead)
    return excessOf(From->Inputs.front());
  return Own && Own->Is != Kind::Select ? 0 : anyExcess();
}

Sym Executor::comparePointers(const Node &N, Sym A, Sym B) {
  Compared.insert({A.base(), B.base()});
  const Sym Gap = A.base() && B.base() ? excessOf(A) - excessOf(B) : 0;
  const bool AreTwins = A.base() && (A - B).resolved() == 0 &&
                        !(A - A.base()).resolved().constant();
  // A loop that missed its end would have left its array.
  const Node *Test =
      CurrentLoop == NoLoop ? nullptr : &(*Result.Loops[CurrentLoop].Source)[1];
  const bool EndsLoop = Test && Test->Is == Op::Not && &(*Test)[0] == &N &&
                        !Result.isInvariant(A - B, CurrentLoop);
  if (AreTwins)
    return opaque({A - A.base()}, N.Ty);
  if (N.Is == Op::Equal)
    return Gap == 0 || EndsLoop ? equal(A, B) : opaque({A, B}, N.Ty);
  int64_t Flags = As64Bits;
  for (const Term &T : Gap.terms())
    Flags |= T.Coefficient > 0 ? LeftMayWrap : RightMayWrap;
  return less(A, B, Flags);
}

} // namespace launchfix
