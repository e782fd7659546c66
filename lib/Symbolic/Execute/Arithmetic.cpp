// Conversions and operators, and what is followed of real numbers.

#include "Symbolic/Execute/Executor.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {
namespace {

/// A real number on the host is followed while it is a quotient of integers,
/// which is enough for `ceil((float)n / b)`. A proof takes it for that quotient
/// only if both integers are sure to fit the mantissa at each step.
struct Ratio {
  static constexpr int64_t Unbounded = 64, Rounded = -1;

  Sym Numerator, Denominator;
  /// Neither integer is above 2^Bits.
  int64_t Bits;
  /// Tells apart the ways of rounding. It is 0 for `(float)a / (float)b`.
  Sym Way;

  static std::optional<Ratio> of(Sym Value) {
    Atom A = Value.atom();
    if (!A || !A->applies("real"))
      return std::nullopt;
    return Ratio{(*A)[0], (*A)[1], (*A)[2].constantTerm(), (*A)[3]};
  }
  Sym symbol() const {
    return apply("real", {Numerator, Denominator, Bits, isExact() ? 0 : Way});
  }
  /// As a value of type Ty.
  Sym in(Type Ty) const {
    Ratio Stored = *this;
    if (Bits > (Ty.Size >= 8 ? 53 : Ty.Size >= 4 ? 24 : 0))
      Stored.Bits = Rounded;
    return Stored.symbol();
  }
  bool isExact() const { return Bits != Rounded; }
  bool isOne() const { return isExact() && Numerator == 1; }
};

} // namespace

Sym Executor::toReal(Sym Value, Type From, Type To) {
  int64_t Bits = From.valueBits();
  if (std::optional<int64_t> Known = Value.resolved().constant();
      Known && (From.IsSigned || *Known >= 0))
    Bits = *Known ? llvm::Log2_64_Ceil(llvm::AbsoluteValue(*Known)) : 0;
  return Ratio{Value, 1, Bits, To.Size == 4 ? 0 : To.code()}.in(To);
}

static bool isFixed(Sym Value) {
  return Value.current().constant().has_value();
}

/// The whole number that a real is rounded to, by ceil, floor or else a cast.
Sym Executor::round(Sym Real, Role Direction) {
  std::optional<Ratio> Known = Ratio::of(Real);
  if (!Known)
    return computed({Real}, Type::integer(8, true));
  Sym A = Known->Numerator, B = Known->Denominator;
  if (Direction == Role::Ceiling || B == 1) {
    if (!Known->isExact())
      return Known->Way == 0 ? apply(FloatCeiling, {A, B})
                             : apply(FloatCeiling, {A, B, Known->Way});
    return isFixed(A) && A.current().constantTerm() >= 0
               ? quotient(A + B - 1, B)
               : divide(A + B - 1, B, /*Downward=*/true);
  }
  // A cast rounds toward zero, and floor() downward.
  Sym Whole = Direction == Role::Floor && !isNatural(A)
                  ? divide(A, B, /*Downward=*/true)
                  : quotient(A, B);
  if (Known->isExact())
    return Whole;
  Sym Identity = computed({Real}, Type::integer(8, true));
  return internAtom({Kind::Likely, false, 0, {}, {Whole, Identity, 0}});
}

/// What ceil or floor returns.
Sym Executor::roundToReal(Sym Real, Role Direction) {
  std::optional<Ratio> Known = Ratio::of(Real);
  return Ratio{round(Real, Direction), 1,
               Known && Known->isExact() ? Known->Bits : Ratio::Unbounded, 0}
      .symbol();
}

Sym Executor::convert(Sym Value, Type From, Type To) {
  if (From.isInteger() && To.isInteger())
    return convertInteger(Value, From, To);
  if (From.Is == To.Is && From.Size == To.Size)
    return Value;
  if (To.Is == Type::Bool && !From.isReal())
    return isCondition(Value) ? Value
                              : negation(equate(exact(Value, From), 0, From));
  if (Side == Host && To.isReal() && From.isInteger())
    return toReal(exact(Value, From), From, To);
  if (std::optional<Ratio> Known = Ratio::of(Value); Known && To.isReal()) {
    if (To.Size > From.Size)
      return Value;
    Known->Way = computed({Value}, To);
    return Known->in(To);
  }
  if (Side == Host && From.isReal() && To.isInteger())
    return round(Value, Role::Pure);
  if (Side != Host && To.isReal() &&
      (Value == 0 || (FollowsReals && From.isReal())))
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
  if (FollowsReals && N.Is == Op::Add)
    return A + B;
  std::optional<Ratio> X = Ratio::of(A), Y = Ratio::of(B);
  if (!X || !Y || X->Denominator != 1 || Y->Denominator != 1)
    return computed({A, B}, N.Ty);
  if (N.Is == Op::Multiply && (X->isOne() || Y->isOne()))
    return X->isOne() ? B : A;

  Ratio Value{X->Numerator, 1, std::max(X->Bits, Y->Bits),
              computed({A, B}, N.Ty)};
  switch (N.Is) {
  case Op::Divide:
    Value.Denominator = Y->Numerator;
    if (N.Ty.Size == 4 && X->Way == 0 && Y->Way == 0)
      Value.Way = 0;
    break;
  case Op::Multiply:
    Value.Numerator = X->Numerator * Y->Numerator;
    Value.Bits = X->Bits + Y->Bits;
    break;
  case Op::Add:
  case Op::Subtract:
    Value.Numerator = X->Numerator + Y->Numerator * (N.Is == Op::Add ? 1 : -1);
    ++Value.Bits;
    break;
  default:
    return Value.Way;
  }
  if (!X->isExact() || !Y->isExact())
    Value.Bits = Ratio::Rounded;
  return Value.in(N.Ty);
}

} // namespace launchfix
