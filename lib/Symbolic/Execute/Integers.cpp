// Machine integers as polynomials.
//
// A signed value is its polynomial, since a run that overflowed did not work.
// An unsigned one is its polynomial modulo a power of two. That makes no
// difference to sums and products, so it is settled only where the value is
// looked at: there it is proved not to be negative, or else becomes an atom of
// its own. A sum or product of natural numbers is taken not to pass the type's
// maximum. One that a negative operand may have carried past it is remembered.

#include "Symbolic/Execute/Executor.h"

namespace launchfix {

static constexpr uint64_t MaxOffsetMask = 1023;

/// Whether each term is a product of things that are never negative.
bool Executor::isNatural(Sym Value) const {
  auto IsNatural = [&](Atom A) {
    switch (A->Is) {
    case Kind::Geometry:
      return true;
    case Kind::Wrapped:
    case Kind::Setting:
      return Type::fromCode(A->Number).isUnsigned();
    case Kind::Divide:
      return isNatural((*A)[0]) && isNatural((*A)[1]);
    case Kind::Select:
      return isNatural((*A)[1]) && isNatural((*A)[2]);
    default:
      if (A->applies("&"))
        return isNatural((*A)[0]) || isNatural((*A)[1]);
      return A->isCondition() || A->applies("<<") || Unsigned.count(A);
    }
  };
  return llvm::all_of(Value.resolved().terms(), [&](const Term &T) {
    return T.Coefficient > 0 && llvm::all_of(T.Factors, IsNatural);
  });
}

/// Whether a launch could compute Value: on the host, that is any value.
bool Executor::isUniform(Sym Value) const {
  return Side == Host || !Value.find([](Atom A) {
    return A->Is == Kind::Geometry || A->Is == Kind::Unknown || A->IsPointer;
  });
}

/// Whether an unsigned polynomial may be above its type's maximum.
bool Executor::mayOvershoot(Sym Value) const {
  Atom Choice = atomOf(Value.resolved(), Kind::Select);
  return Overshooting.count(Value.resolved()) ||
         (Choice && (mayOvershoot((*Choice)[1]) || mayOvershoot((*Choice)[2])));
}

/// Whether Value follows a built-in variable or a loop's counter.
bool Executor::isIndex(Sym Value) const {
  return Value.find([&](Atom A) {
    const Origin *From = Result.originOf(A);
    return A->Is == Kind::Geometry || (From && From->Is == Origin::LoopHead);
  });
}

/// Whether a part of Value was read or accumulated, and may be of any size.
bool Executor::holdsData(Sym Value) const {
  auto IsSmall = [](Sym Mask) {
    return uint64_t(Mask.resolved().constant().value_or(-1)) <= MaxOffsetMask;
  };
  auto IsData = [&](Atom A) {
    if (A->isCondition() ||
        (A->applies("&") && llvm::any_of(A->Operands, IsSmall)))
      return false;
    if (A->Is == Kind::Unknown && !Counters.count(A))
      return true;
    if (const Origin *From = Result.originOf(A))
      return holdsData(From->Inputs.front()) ||
             (From->Inputs.size() > 1 && holdsData(From->Inputs.back() - A));
    return llvm::any_of(A->Operands, [&](Sym Part) { return holdsData(Part); });
  };
  return llvm::any_of(Value.terms(), [&](const Term &T) {
    return llvm::any_of(T.Factors, IsData);
  });
}

void Executor::trustToFit(Sym Index) {
  Result.findSource(Index, [&](Atom A) {
    if (auto Counter = Counters.find(A); Counter != Counters.end())
      Counter->second = true;
    return false;
  });
}

/// False if Variable was trusted as a counter, and turns out to be none.
bool Executor::confirmCounter(const Cell &At, const LoopVariable &Variable,
                              LoopId Id) {
  const auto Counter = Counters.find(Variable.Head);
  if (Counter == Counters.end())
    return true;
  const bool WasTrusted = Counter->second;
  if (Result.isInvariant(Variable.step(), Id) && !holdsData(Variable.step())) {
    if (WasTrusted)
      trustToFit(Variable.step());
    return true;
  }
  Counters.erase(Counter);
  if (WasTrusted)
    Accumulators.emplace(At.Object, At.Offset);
  return !WasTrusted;
}

/// The number that a value of this type is in the program.
Sym Executor::exact(Sym Value, Type Ty) {
  if (!Ty.isUnsigned() || (Side == OneThread && !Value.constant()))
    return Value;
  bool Narrows = mayOvershoot(Value);
  return !Narrows && isNatural(Value) ? Value : wrapped(Value, Ty, Narrows);
}

/// Value with -1 for 0xffffffff and so on. That is the same modulo 2^32, and
/// `n + -1` is no overflow.
static Sym withSignedConstants(Sym Value, Type Ty) {
  Sym Bare = Value.resolved(), Read = Bare;
  if (std::optional<int64_t> Known = Bare.constant())
    Read = Type::integer(Ty.Size, true).wrap(*Known);
  else if (Atom Choice = atomOf(Bare, Kind::Select))
    Read = select((*Choice)[0], withSignedConstants((*Choice)[1], Ty),
                  withSignedConstants((*Choice)[2], Ty));
  return Read == Bare ? Value : Read;
}

/// A sum, a difference or a product.
Sym Executor::ringArithmetic(Op Is, Sym A, Sym B, Type Ty) {
  const bool Wraps = Ty.isUnsigned() && Side != OneThread;
  if (Wraps) {
    A = withSignedConstants(A, Ty);
    B = withSignedConstants(B, Ty);
  }
  Sym Value = Is == Op::Add ? A + B : Is == Op::Subtract ? A - B : A * B;
  // An index is taken to stay within its type, whatever is done to it.
  if (!Wraps || !isUniform(Value) || Value.resolved().constant())
    return Value;
  auto MayBeNegative = [&](Sym Operand) {
    auto IsItsQuotient = [&](Atom Q) {
      return Q->Is == Kind::Divide && isNatural(Q) &&
             Operand.resolved() == (*Q)[0] - Q * (*Q)[1];
    };
    // A remainder has a negative term, and is natural all the same.
    return !isNatural(Operand) && !Operand.resolved().find(IsItsQuotient);
  };
  if (mayOvershoot(A) || mayOvershoot(B) ||
      (Is == Op::Subtract && MayBeNegative(B)) ||
      (Is == Op::Multiply && MayBeNegative(A) && MayBeNegative(B)))
    Overshooting.insert(Value.resolved());
  return Value;
}

/// Whether Value may be no index at all, but a number that To does not hold.
/// With an unsigned i, the -1 of `i ? i - 1 : -1` is one.
static bool mayNotFit(Sym Value, Type To) {
  auto IsOut = [&](Sym Part) { return mayNotFit(Part, To); };
  Value = Value.resolved();
  if (std::optional<int64_t> Known = Value.constant())
    return To.wrap(*Known) != *Known;
  const Atom A = Value.atom();
  if (!A)
    return false;
  if (A->Is == Kind::Wrapped)
    return !To.holds(Type::fromCode(A->Number));
  if (A->Is == Kind::Select)
    return IsOut((*A)[1]) || IsOut((*A)[2]);
  if (A->applies("&"))
    return llvm::all_of(A->Operands, [&](Sym Part) {
      return IsOut(Part) || Part.resolved().constant().value_or(0) < 0;
    });
  return (A->applies("|") || A->applies("^")) &&
         llvm::any_of(A->Operands, IsOut);
}

Sym Executor::convertInteger(Sym Value, Type From, Type To) {
  if (From.code() == To.code())
    return Value;
  Sym Result = To.Size > From.Size ? exact(Value, From) : Value;
  bool Narrows = From.valueBits() > To.valueBits();
  if (std::optional<int64_t> Known = Value.resolved().constant()) {
    Result = To.wrap(*Known) == *Known ? Value : To.wrap(*Known);
  } else if (Side == OneThread) {
    // Nothing is trusted to fit, and the narrower type decides the number.
    if (To.Size != From.Size || atomOf(Value, Kind::Wrapped))
      Result = wrapped(Value, To.Size > From.Size ? From : To, true);
  } else if (To.Size < 4 && !To.holds(From)) {
    Result = apply("low bits", {Value, To.code()});
  } else if (Narrows && (Side == Host || !isIndex(Value) || holdsData(Value) ||
                         mayNotFit(Value, To))) {
    Result = wrapped(exact(Value, From), To, /*Narrows=*/true);
  } else if (Narrows) {
    // The helper keeps an index within each type that it fitted before.
    trustToFit(Value);
  }
  return written(Result, {"", To, {{Value, From}}});
}

Sym Executor::compare(Sym A, Sym B, Type Ty) {
  int64_t Flags =
      (Ty.isUnsigned() ? AsUnsigned : 0) | (Ty.Size > 4 ? As64Bits : 0);
  // An index stays a polynomial, so that its guard can be read.
  auto Settle = [&](Sym &Operand, int64_t MayWrap) {
    if (isUniform(Operand))
      Operand = exact(Operand, Ty);
    else if (exact(Operand, Ty) != Operand)
      Flags |= MayWrap;
  };
  Settle(A, LeftMayWrap);
  Settle(B, RightMayWrap);
  return less(A, B, Flags);
}

/// One thread's polynomials may agree in 32 bits, and not in 64.
Sym Executor::equate(Sym A, Sym B, Type Ty) const {
  return equal(A, B, Side == OneThread && Ty.Size > 4 ? As64Bits : 0);
}

Sym Executor::integerArithmetic(const Node &N, Sym A, Sym B) {
  Type Operands = N[0].Ty;
  std::optional<int64_t> Shift = B.resolved().constant();
  bool IsShiftKnown = Shift && *Shift >= 0 && *Shift < 62;
  if (Side == Kernel && Operands.isPointer() &&
      (N.Is == Op::Less || N.Is == Op::Equal))
    return comparePointers(N, A, B);
  switch (N.Is) {
  case Op::Add:
  case Op::Subtract:
  case Op::Multiply:
    return ringArithmetic(N.Is, A, B, N.Ty);
  case Op::ShiftLeft:
    return ringArithmetic(Op::Multiply, A,
                          IsShiftKnown ? Sym(int64_t(1) << *Shift)
                                       : apply("<<", {1, exact(B, N[1].Ty)}),
                          N.Ty);
  case Op::Less:
    return compare(A, B, Operands);
  default:
    break;
  }

  A = exact(A, Operands);
  B = exact(B, N[1].Ty);
  if (N.Is == Op::Divide || N.Is == Op::Remainder)
    noteDivisor(B);
  // One thread's values show no sign, and these depend on it.
  if (Side == OneThread &&
      llvm::is_contained({Op::Divide, Op::Remainder, Op::ShiftRight}, N.Is)) {
    A = wrapped(A, Operands, /*Narrows=*/true);
    B = wrapped(B, N[1].Ty, /*Narrows=*/true);
  }
  switch (N.Is) {
  case Op::Divide:
    return Side == OneThread ? divide(A, B) : quotient(A, B);
  case Op::Remainder:
    Result.Dividends.insert(A.current());
    return A - divide(A, B) * B;
  case Op::ShiftRight:
    return IsShiftKnown ? divide(A, int64_t(1) << *Shift, /*Downward=*/true)
                        : apply(">>", {A, B});
  case Op::Equal:
    return equate(A, B, Operands);
  default:
    if (Operands.isPointer())
      return Side == Host ? apply("distance", {A, B, N.Number})
                          : opaque({A, B}, N.Ty);
    if (N.Text == "&")
      Result.Dividends.insert(A.current());
    if (N.Text == "&" && isCondition(A) && isCondition(B))
      return conjunction(A, B);
    if (N.Text == "|" && isCondition(A) && isCondition(B))
      return negation(conjunction(negation(A), negation(B)));
    return apply(N.Text, {A, B});
  }
}

/// Whether the low bits of what User yields follow from those of its Operand,
/// whatever the type of that.
static bool ignoresType(const Node &User, const Node &Operand) {
  if (User.Is == Op::Convert)
    return User.Ty.isInteger() && User.Ty.Size <= Operand.Ty.Size;
  if (User.Is == Op::Library)
    return Role(User.Number) == Role::Multiply24;
  return llvm::is_contained({Op::Add, Op::Subtract, Op::Multiply, Op::Named,
                             Op::Setting, Op::Store, Op::Choose, Op::Block,
                             Op::Loop, Op::Call, Op::Return},
                            User.Is);
}

void Executor::noteUse(const Node &N, Sym Value, const Node &User) {
  if (!Value.constant() && !ignoresType(User, N))
    Result.IntegerUses.push_back({Value, N.Ty,
                                  N.Ty.isUnsigned() && !isNatural(Value), &User,
                                  CurrentLoop, Here});
}

/// Value with the way in which the kernel computes it, if a launch may need to.
Sym Executor::written(Sym Value, Formula How) {
  std::vector<Sym> Identity{How.Ty.code()};
  for (const Formula::Operand &Each : How.Operands) {
    if (Side != Kernel || !isUniform(Each.Value))
      return Value;
    Identity.insert(Identity.end(), {Each.Value, Each.Ty.code()});
  }
  if (Value.constant() || isCondition(Value))
    return Value;
  auto [It, IsNew] =
      FormulaIds.try_emplace({How.Operator, Identity}, Result.Formulas.size());
  if (IsNew)
    Result.Formulas.push_back(std::move(How));
  return internAtom(
      {Kind::Written, false, int64_t(It->second), {}, {unwritten(Value)}});
}

} // namespace launchfix
