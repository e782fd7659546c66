// The atoms of Sym.h, and what each simplifies to.

#include "Symbolic/Sym.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

Atom atomOf(Sym Value, Kind Is) {
  Atom A = Value.atom();
  return A && A->Is == Is ? A : nullptr;
}

bool isCondition(Sym Value) {
  Atom A = Value.atom();
  return A && A->isCondition();
}

bool AtomData::isHelperCall() const {
  return Is == Kind::Apply && Text.starts_with(HelperPrefix);
}

Atom geometry(Builtin Variable, unsigned Dimension) {
  return internAtom(
      {Kind::Geometry, false, Geometry{Variable, Dimension}.code()});
}

Atom globalIndex(unsigned Dimension) {
  return internAtom({Kind::Index, false, Dimension});
}

Atom parameter(unsigned Index, bool IsPointer) {
  return internAtom({Kind::Parameter, IsPointer, Index});
}

Sym divide(Sym A, Sym B, bool Downward) {
  // Nothing cancels in (i * 8) / 8: the product may have wrapped.
  std::optional<int64_t> X = A.constant(), Y = B.constant();
  if (Y == 1)
    return A;
  if (X && Y > 0)
    return Downward ? llvm::divideFloorSigned(*X, *Y) : *X / *Y;
  return internAtom({Kind::Divide, false, Downward, {}, {A, B}});
}

Sym quotient(Sym A, Sym B) {
  if (A.resolved().constant() && B.resolved().constant() > 1)
    return internAtom({Kind::Quotient, false, 0, {}, {A, B}});
  return divide(A, B);
}

Sym less(Sym A, Sym B, int64_t Comparison) {
  std::optional<int64_t> X = A.constant(), Y = B.constant();
  if (X && Y && (!(Comparison & AsUnsigned) || (*X >= 0 && *Y >= 0)))
    return int(*X < *Y);
  // Of two pointers with one polynomial, only one may have wrapped.
  if (A == B && !(A.base() && (Comparison & (LeftMayWrap | RightMayWrap))))
    return 0;
  return internAtom({Kind::Less, false, Comparison, {}, {A, B}});
}

Sym equal(Sym A, Sym B, int64_t Comparison) {
  // -1 and 0xffffffff differ here, and may be one value in the program.
  if (std::optional<int64_t> Gap = (A - B).constant())
    if (*Gap == 0 || int32_t(*Gap) != 0)
      return int(*Gap == 0);
  if (Atom Flag = atomOf(A, Kind::Select); Flag && B.constant())
    if ((*Flag)[1].constant() && (*Flag)[2].constant())
      return select((*Flag)[0], equal((*Flag)[1], B, Comparison),
                    equal((*Flag)[2], B, Comparison));
  return internAtom({Kind::Equal, false, Comparison, {}, {A, B}});
}

Sym wrapped(Sym Value, Type To, bool Narrows) {
  if (std::optional<int64_t> Known = Value.constant()) {
    int64_t Bits = To.wrap(*Known);
    // From 2^63 on, an unsigned number has no coefficient to stand for it.
    if (Bits >= 0 || To.IsSigned)
      return Bits;
  }
  if (Atom Same = atomOf(Value, Kind::Wrapped);
      Same && To.holds(Type::fromCode(Same->Number)))
    return Value;
  return internAtom(
      {Kind::Wrapped, false, To.code(), {}, {Value, int(Narrows)}});
}

Sym negation(Sym Condition) {
  if (std::optional<int64_t> Known = Condition.constant())
    return int(*Known == 0);
  if (Atom Not = atomOf(Condition, Kind::Not))
    return (*Not)[0];
  return internAtom({Kind::Not, false, 0, {}, {Condition}});
}

Sym conjunction(Sym A, Sym B) {
  if (A.constant())
    return A == 0 ? A : B;
  if (B.constant())
    return B == 0 ? B : A;
  return A == B ? A : internAtom({Kind::And, false, 0, {}, {A, B}});
}

Sym select(Sym Condition, Sym Then, Sym Else) {
  if (Condition.constant() || Then == Else)
    return Condition == 0 ? Else : Then;
  if (Atom Not = atomOf(Condition, Kind::Not))
    return select((*Not)[0], Else, Then);
  if (Then == 1 && Else == 0)
    return Condition;
  if (Then == 0 && Else == 1)
    return negation(Condition);
  // A common base stays outside, where Sym::base finds it.
  if (Atom Base = Then.base(); Base && Base == Else.base())
    return Base + select(Condition, Then - Base, Else - Base);
  bool IsPointer = Then.base() || Else.base();
  return internAtom({Kind::Select, IsPointer, 0, {}, {Condition, Then, Else}});
}

static std::pair<int64_t, int64_t> bytesOf(Atom PartOrWith) {
  int64_t Begin = (*PartOrWith)[1].constantTerm();
  return {Begin, Begin + (*PartOrWith)[2].constantTerm()};
}

Sym part(Sym Record, int64_t Offset, int64_t Size, bool IsPointer) {
  if (Atom With = atomOf(Record, Kind::With)) {
    auto [Begin, End] = bytesOf(With);
    if (Offset == Begin && Offset + Size == End)
      return (*With)[3];
    if (Offset >= Begin && Offset + Size <= End)
      return part((*With)[3], Offset - Begin, Size, IsPointer);
    if (Offset >= End || Offset + Size <= Begin)
      return part((*With)[0], Offset, Size, IsPointer);
    if (Offset <= Begin && End <= Offset + Size && !IsPointer)
      return with(part((*With)[0], Offset, Size), Begin - Offset, End - Begin,
                  (*With)[3]);
  }
  if (Atom Part = atomOf(Record, Kind::Part))
    return part((*Part)[0], bytesOf(Part).first + Offset, Size, IsPointer);
  // On the host, a field of what was read is what a read of that field gives.
  if (Atom Load = Record.atom();
      Load && Load->applies("load") && Load->Operands.size() == 3)
    return apply("load", {(*Load)[0] + Offset, Size, (*Load)[2]}, IsPointer);
  if (Atom Setting = atomOf(Record, Kind::Setting))
    return internAtom({Kind::Setting,
                       IsPointer,
                       Setting->Number,
                       Setting->Text,
                       {part((*Setting)[0], Offset, Size, IsPointer), Offset}});
  if (Atom Read = atomOf(Record, Kind::Likely))
    return internAtom({Kind::Likely,
                       IsPointer,
                       0,
                       {},
                       {part((*Read)[0], Offset, Size, IsPointer),
                        (*Read)[1] + Offset, (*Read)[2]}});
  if (Atom Choice = atomOf(Record, Kind::Select))
    return select((*Choice)[0], part((*Choice)[1], Offset, Size, IsPointer),
                  part((*Choice)[2], Offset, Size, IsPointer));
  return internAtom({Kind::Part, IsPointer, 0, {}, {Record, Offset, Size}});
}

Sym with(Sym Record, int64_t Offset, int64_t Size, Sym Value) {
  // Parts are kept in order, so that equal records are the same Sym.
  if (Atom With = atomOf(Record, Kind::With)) {
    auto [Begin, End] = bytesOf(With);
    if (Offset <= Begin && End <= Offset + Size)
      return with((*With)[0], Offset, Size, Value);
    if (Offset + Size <= Begin)
      return with(with((*With)[0], Offset, Size, Value), Begin, End - Begin,
                  (*With)[3]);
  }
  return internAtom({Kind::With, false, 0, {}, {Record, Offset, Size, Value}});
}

/// Whether ceil((float)A / B) is the true ceiling.
static bool isExactInFloat(int64_t A, int64_t B) {
  return B > 0 &&
         (A <= 1 << 24 || (int64_t(float(A)) == A && llvm::isPowerOf2_64(B)));
}

Sym apply(llvm::StringRef Name, llvm::ArrayRef<Sym> Operands, bool IsPointer) {
  if (Operands.size() == 2 && Operands[0].constant() &&
      Operands[1].constant()) {
    int64_t X = Operands[0].constantTerm(), Y = Operands[1].constantTerm();
    if (Name == FloatCeiling && isExactInFloat(X, Y))
      return llvm::divideCeilSigned(X, Y);
    if (Name == "&")
      return X & Y;
    if (Name == "|")
      return X | Y;
    if (Name == "^")
      return X ^ Y;
  }
  return internAtom(
      {Kind::Apply, IsPointer, 0, Name, llvm::SmallVector<Sym, 2>(Operands)});
}

Sym rebuild(Atom Like, llvm::ArrayRef<Sym> Operands) {
  auto Number = [&](size_t Index) { return Operands[Index].constantTerm(); };
  switch (Like->Is) {
  case Kind::Divide:
    return divide(Operands[0], Operands[1], Like->Number);
  case Kind::Wrapped:
    return wrapped(Operands[0], Type::fromCode(Like->Number), Number(1));
  case Kind::Less:
    return less(Operands[0], Operands[1], Like->Number);
  case Kind::Equal:
    return equal(Operands[0], Operands[1], Like->Number);
  case Kind::Not:
    return negation(Operands[0]);
  case Kind::And:
    return conjunction(Operands[0], Operands[1]);
  case Kind::Select:
    return select(Operands[0], Operands[1], Operands[2]);
  case Kind::Part:
    return part(Operands[0], Number(1), Number(2), Like->IsPointer);
  case Kind::With:
    return with(Operands[0], Number(1), Number(2), Operands[3]);
  case Kind::Apply:
    return apply(Like->Text, Operands, Like->IsPointer);
  default:
    return internAtom({Like->Is, Like->IsPointer, Like->Number, Like->Text,
                       llvm::SmallVector<Sym, 2>(Operands)});
  }
}

Sym unwritten(Sym Value) {
  return Value.rewrite([](Atom A) -> std::optional<Sym> {
    if (A->Is == Kind::Written)
      return unwritten((*A)[0]);
    return A->Is == Kind::Named ? std::optional<Sym>(A) : std::nullopt;
  });
}

std::vector<Sym> conjuncts(llvm::ArrayRef<Sym> Conditions) {
  std::vector<Sym> All;
  for (Sym Condition : Conditions)
    if (Atom And = atomOf(Condition, Kind::And))
      llvm::append_range(All, conjuncts(And->Operands));
    else
      All.push_back(Condition);
  return All;
}

} // namespace launchfix
