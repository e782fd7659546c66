// The dispatch on nodes, and arithmetic.

#include "Symbolic/Execute/Executor.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

static constexpr size_t MaxKernelSteps = 1'000'000;

Atom Executor::opaque(std::vector<Sym> Inputs, Type Ty, Origin::Kind Is) {
  if (Is == Origin::Computed || Is == Origin::Merged)
    for (Sym Input : Inputs)
      escape(Input);
  Atom Fresh = freshUnknown(Ty.isPointer());
  Result.Origins[Fresh] = {Is, std::move(Inputs), {}, CurrentLoop, Here};
  return Fresh;
}

void Executor::obstruct(const llvm::Twine &Why) {
  if (Side != Host && !Result.Obstacle)
    Result.Obstacle = {Why.str(), Here};
}

Effect &Executor::record(Effect::Kind Is, std::vector<Sym> Operands) {
  Effect &New = Result.Effects.emplace_back(Effect{Is});
  New.Operands = std::move(Operands);
  New.Path = Now.Path;
  New.Loop = CurrentLoop;
  New.Where = Here;
  return New;
}

std::vector<Sym> Executor::evaluateKids(const Node &N) {
  std::vector<Sym> Values;
  Values.reserve(N.Kids.size());
  for (const Node &Kid : N.Kids)
    Values.push_back(evaluate(Kid));
  return Values;
}

Sym Executor::evaluate(const Node &N) {
  if (++Steps > MaxKernelSteps && Side != Host) {
    obstruct("the kernel is too large to analyse");
    return 0;
  }
  if (!Now.IsReached) {
    skip(N);
    return 0;
  }
  Span Outside = Here;
  if (N.Where)
    Here = N.Where;
  Sym Value = evaluateBare(N);
  if (Value.weight() > MaxWeight && N.Ty.Is != Type::Record &&
      Side != OneThread)
    Value = opaque({Value}, N.Ty);
  Here = Outside;
  return Value;
}

Sym Executor::evaluateBare(const Node &N) {
  auto Kid = [&](size_t Index) {
    return [&, Index] { return evaluate(N[Index]); };
  };
  switch (N.Is) {
  case Op::Constant:
    if (N.Ty.isReal() && Side == Host)
      return real(N.Number, 1, N.Ty.Size < 8);
    return N.Ty.isUnsigned() && N.Ty.Size < 8
               ? int64_t(N.Number & llvm::maxUIntN(N.Ty.Size * 8))
               : N.Number;
  case Op::Named:
  case Op::Setting: {
    Sym Value = evaluate(N[0]);
    Kind Is = N.Is == Op::Named ? Kind::Named : Kind::Setting;
    return Side == OneThread
               ? Value
               : internAtom({Is, false, N.Ty.code(), N.Text, {Value}});
  }
  case Op::Geometry: {
    auto [Variable, Dimension] = Geometry::fromCode(N.Number);
    bool IsSize = Geometry::fromCode(N.Number).isSize();
    if (Side == OneThread && Dimension > 0)
      return int(IsSize);
    if (Side == OneThread && Variable == Builtin::ThreadIdx)
      return Thread;
    if (Side == OneThread && Variable == Builtin::BlockDim)
      return BlockSize;
    return Side == Host ? opaque({}, N.Ty) : geometry(Variable, Dimension);
  }
  case Op::Argument:
    return parameter(N.Number, false);
  case Op::Local:
    return local(N.Number);
  case Op::Global:
    return internAtom({Kind::Global, true, N.Number, N.Text});
  case Op::Offset: {
    Sym Pointer = evaluate(N[0]);
    return Pointer + evaluate(N[1]) * N.Number;
  }
  case Op::Load:
    return load(evaluate(N[0]), N.Ty, N.Number);
  case Op::Store: {
    Sym Value = evaluate(N[1]);
    Sym Address = evaluate(N[0]);
    store(Address, Value, N[1].Ty, N.Number);
    return Address;
  }
  case Op::Convert:
    return convert(evaluate(N[0]), N[0].Ty, N.Ty);
  case Op::Not:
    return negation(evaluate(N[0]));
  case Op::And: {
    Sym First = evaluate(N[0]), Second;
    choose(First, [&] { return Second = evaluate(N[1]); }, [] { return 0; });
    return conjunction(First, Second);
  }
  case Op::Or: {
    Sym First = negation(evaluate(N[0])), Second;
    choose(First, [&] { return Second = evaluate(N[1]); }, [] { return 0; });
    return negation(conjunction(First, negation(Second)));
  }
  case Op::Choose:
    if (N.Ty.Is == Type::Void)
      return choose(
          evaluate(N[0]), [&] { return evaluate(N[1]), 0; },
          [&] { return evaluate(N[2]), 0; });
    return choose(evaluate(N[0]), Kid(1), Kid(2));
  case Op::Pass:
    return evaluate(N[0]);
  case Op::Call:
    return call(N);
  case Op::Library:
    return library(N);
  case Op::Unknown:
    return unknown(N, evaluateKids(N));
  case Op::Launch:
    launch(N);
    return 0;
  case Op::Block: {
    Sym Last;
    for (const Node &Step : N.Kids)
      Last = evaluate(Step);
    return Last;
  }
  case Op::Declare:
    Now.Objects[local(N.Number)] =
        opaque({}, Frames.back().Code->Variables[N.Number].Ty);
    return 0;
  case Op::Doubt:
    doubt(local(N.Number));
    return 0;
  case Op::Loop:
    runLoop(N);
    return 0;
  case Op::Switch:
    runSwitch(N);
    return 0;
  case Op::Case:
    enterCase();
    return 0;
  case Op::Arrive:
    arrive();
    return 0;
  case Op::Break:
  case Op::Continue:
  case Op::Return:
  case Op::Leave:
    jumpOut(N);
    return 0;
  default:
    return arithmetic(N);
  }
}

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

static Sym quotient(Sym A, Sym B) {
  if (A.resolved().constant() && B.resolved().constant() > 1)
    return internAtom({Kind::Quotient, false, 0, {}, {A, B}});
  return divide(A, B);
}

/// The whole number that a real is rounded to.
Sym Executor::round(Sym Real, Role Direction) {
  Atom Ratio = asReal(Real);
  if (!Ratio)
    return opaque({Real}, {});
  Sym A = (*Ratio)[0], B = (*Ratio)[1];
  bool IsUp = Direction == Role::Ceiling || B == 1;
  bool IsExact =
      (*Ratio)[2] == 0 || A.resolved().constant().value_or(INT_MAX) <= 1 << 24;
  if (!IsExact)
    return IsUp ? apply(FloatCeiling, {A, B}) : Sym(opaque({Real}, {}));
  if (!IsUp)
    return quotient(A, B);
  return isFixed(A) && A.current().constantTerm() >= 0
             ? quotient(A + B - 1, B)
             : divide(A + B - 1, B, /*Downward=*/true);
}

/// Value as it is after wrapping to an integer type.
static int64_t wrap(int64_t Value, Type To) {
  if (To.Size >= 8)
    return Value;
  return To.IsSigned ? llvm::SignExtend64(Value, To.Size * 8)
                     : int64_t(Value & llvm::maxUIntN(To.Size * 8));
}

static bool isCondition(Sym Value) {
  Atom A = Value.atom();
  return A && A->isCondition();
}

Sym Executor::convert(Sym Value, Type From, Type To) {
  if (From.Is == To.Is && From.Size == To.Size && !To.isInteger())
    return Value;
  if (To.Is == Type::Bool && !From.isReal())
    return isCondition(Value) ? Value : negation(equal(Value, 0));
  if (Side == Host && To.isReal() && From.isInteger())
    return real(Value, 1, To.Size < 8);
  if (Atom Ratio = asReal(Value); Ratio && To.isReal())
    return real((*Ratio)[0], (*Ratio)[1], (*Ratio)[2] == 1 || To.Size < 8);
  if (Side == Host && From.isReal() && To.isInteger())
    return round(Value, Role::Floor);
  if (Side != Host && To.isReal() &&
      (Value == 0 || (Side == OneThread && From.isReal())))
    return Value;
  if (From.Is == Type::Bool && To.isInteger())
    return Value;
  if (!From.isInteger() || !To.isInteger())
    return opaque({Value}, To);

  Sym Plain = Value.resolved();
  if (std::optional<int64_t> Known = Plain.constant())
    return wrap(*Known, To) == *Known ? Value : wrap(*Known, To);
  // Values are taken not to wrap in 32 bits or more, as they did not in a run
  // that worked. Narrower types wrap in earnest, and so does unsigned `i - 1`.
  bool Subtracts = llvm::any_of(
      Plain.terms(), [](const Term &T) { return T.Coefficient < 0; });
  bool MayWrap = To.Size < 4
                     ? To.Size < From.Size || To.IsSigned != From.IsSigned
                     : To.Size > From.Size && From.isUnsigned() && Subtracts;
  // The partial sums of a reduction do wrap.
  if (Side == OneThread && To.Size != From.Size)
    MayWrap |= bool(Plain.find([](Atom A) { return A->Is == Kind::Unknown; }));
  return MayWrap ? apply("wrapped", {Value, int64_t(To.valueBits())}) : Value;
}

Sym Executor::arithmetic(const Node &N) {
  std::vector<Sym> Values = evaluateKids(N);
  if (Values.size() != 2)
    return opaque(std::move(Values), N.Ty);
  if (N[0].Ty.isReal())
    return realArithmetic(N, Values[0], Values[1]);
  if (N[0].Ty.Is == Type::Record)
    return opaque(std::move(Values), N.Ty);
  Sym Value = integerArithmetic(N, Values[0], Values[1]);
  if (std::optional<int64_t> Known = Value.resolved().constant())
    if (N.Ty.isInteger() && wrap(*Known, N.Ty) != *Known)
      return wrap(*Known, N.Ty);
  return Value;
}

Sym Executor::integerArithmetic(const Node &N, Sym A, Sym B) {
  Type Operands = N[0].Ty;
  std::optional<int64_t> Shift = B.resolved().constant();
  bool IsShiftKnown = Shift && *Shift >= 0 && *Shift < 62;
  // A 64-bit unsigned constant above 2^63 looks negative here.
  if (Operands.isUnsigned() &&
      llvm::is_contained(
          {Op::Divide, Op::Remainder, Op::ShiftLeft, Op::ShiftRight}, N.Is) &&
      A.resolved().constant().value_or(0) < 0)
    return opaque({A, B}, N.Ty);
  switch (N.Is) {
  case Op::Add:
    return A + B;
  case Op::Subtract:
    return A - B;
  case Op::Multiply:
    return A * B;
  case Op::Divide:
    return Side == OneThread ? divide(A, B) : quotient(A, B);
  case Op::Remainder:
    Result.Dividends.insert(A.current());
    return A - divide(A, B) * B;
  case Op::ShiftLeft:
    return A * (IsShiftKnown ? Sym(int64_t(1) << *Shift) : apply("<<", {1, B}));
  case Op::ShiftRight:
    return IsShiftKnown ? divide(A, int64_t(1) << *Shift, /*Downward=*/true)
                        : apply(">>", {A, B});
  case Op::Less:
    return less(A, B,
                (Operands.isUnsigned() ? AsUnsigned : 0) |
                    (Operands.Size > 4 ? As64Bits : 0));
  case Op::Equal:
    return equal(A, B);
  default:
    if (Operands.isPointer())
      return opaque({A, B}, N.Ty);
    if (N.Text == "&")
      Result.Dividends.insert(A.current());
    if (N.Text == "&" && isCondition(A) && isCondition(B))
      return conjunction(A, B);
    if (N.Text == "|" && isCondition(A) && isCondition(B))
      return negation(conjunction(negation(A), negation(B)));
    return apply(N.Text, {A, B});
  }
}

Sym Executor::realArithmetic(const Node &N, Sym A, Sym B) {
  if (Side == OneThread && N.Is == Op::Add)
    return A + B;
  Atom X = asReal(A), Y = asReal(B);
  if (!X || !Y || (*X)[1] != 1 || (*Y)[1] != 1)
    return opaque({A, B}, N.Ty);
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
  return opaque({A, B}, N.Ty);
}

} // namespace launchfix
