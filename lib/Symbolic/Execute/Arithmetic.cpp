// Conversions and operators, and what is followed of real numbers.

#include "Symbolic/Execute/Executor.h"
#include <climits>

namespace launchfix {

/// A real number on the host is followed while it is a quotient of integers,
/// which is enough for `ceil((float)n / b)`.
Sym Executor::real(Sym Numerator, Sym Denominator, bool IsSingle) {
  return apply("real", {Numerator, Denominator, int(IsSingle)});
}

static Atom asReal(Sym Value) {
  Atom A = Value.atom();
  return A && A->applies("real") ? A : nullptr;
}

static bool isFixed(Sym Value) {
  return Value.current().constant().has_value();
}

/// The whole number that a real is rounded to, by ceil, floor or else a cast.
Sym Executor::round(Sym Real, Role Direction) {
  Atom Ratio = asReal(Real);
  if (!Ratio)
    return computed({Real}, Type::integer(8, true));
  Sym A = (*Ratio)[0], B = (*Ratio)[1];
  bool IsUp = Direction == Role::Ceiling || B == 1;
  bool IsExact =
      (*Ratio)[2] == 0 || A.resolved().constant().value_or(INT_MAX) <= 1 << 24;
  if (!IsExact)
    return IsUp ? apply(FloatCeiling, {A, B})
                : computed({Real}, Type::integer(8, true));
  // A cast rounds toward zero, and floor() downward.
  if (!IsUp)
    return Direction == Role::Floor && !isNatural(A)
               ? divide(A, B, /*Downward=*/true)
               : quotient(A, B);
  return isFixed(A) && A.current().constantTerm() >= 0
             ? quotient(A + B - 1, B)
             : divide(A + B - 1, B, /*Downward=*/true);
}

Sym Executor::convert(Sym Value, Type From, Type To) {
  if (From.isInteger() && To.isInteger())
    return convertInteger(Value, From, To);
  if (From.Is == To.Is && From.Size == To.Size)
    return Value;
  if (To.Is == Type::Bool && !From.isReal())
    return isCondition(Value) ? Value : negation(equal(exact(Value, From), 0));
  if (Side == Host && To.isReal() && From.isInteger())
    return real(exact(Value, From), 1, To.Size < 8);
  if (Atom Ratio = asReal(Value); Ratio && To.isReal())
    return real((*Ratio)[0], (*Ratio)[1], (*Ratio)[2] == 1 || To.Size < 8);
  if (Side == Host && From.isReal() && To.isInteger())
    return round(Value, Role::Pure);
  if (Side != Host && To.isReal() &&
      (Value == 0 || (Side == OneThread && From.isReal())))
    return Value;
  if (From.Is == Type::Bool && To.isInteger())
    return Value;
  return computed({Value}, To);
}

Sym Executor::arithmetic(const Node &N) {
  std::vector<Sym> Values = evaluateKids(N);
  if (Values.size() != 2 || N[0].Ty.Is == Type::Record)
    return computed(std::move(Values), N.Ty);
  if (N[0].Ty.isReal())
    return realArithmetic(N, Values[0], Values[1]);

  Sym Value = integerArithmetic(N, Values[0], Values[1]);
  if (!N.Ty.isInteger())
    return Value;
  if (std::optional<int64_t> Known = Value.resolved().constant())
    if (N.Ty.wrap(*Known) != *Known)
      Value = N.Ty.wrap(*Known);
  return written(Value, {N.Is == Op::Compute ? N.Text : spellingOf(N.Is),
                         N.Ty,
                         {{Values[0], N[0].Ty}, {Values[1], N[1].Ty}}});
}

Sym Executor::realArithmetic(const Node &N, Sym A, Sym B) {
  if (Side == OneThread && N.Is == Op::Add)
    return A + B;
  Atom X = asReal(A), Y = asReal(B);
  if (!X || !Y || (*X)[1] != 1 || (*Y)[1] != 1)
    return computed({A, B}, N.Ty);
  // A constant such as 256.0f is exact in any precision.
  auto IsSingle = [](Atom Real) {
    return (*Real)[2] == 1 &&
           (*Real)[0].resolved().constant().value_or(INT_MAX) > 1 << 24;
  };
  bool Single = N.Ty.Size < 8 || IsSingle(X) || IsSingle(Y);
  if (N.Is == Op::Divide)
    return real((*X)[0], (*Y)[0], Single);
  if (N.Is == Op::Multiply)
    return real((*X)[0] * (*Y)[0], 1, Single);
  if (!Single && (N.Is == Op::Add || N.Is == Op::Subtract))
    return real(N.Is == Op::Add ? (*X)[0] + (*Y)[0] : (*X)[0] - (*Y)[0], 1,
                false);
  return computed({A, B}, N.Ty);
}

} // namespace launchfix
