#include "Legality/ArrayTest.h"
#include "Legality/Counters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

std::optional<ArrayArgument> arrayArgument(const Instance &Launch, Atom Base) {
  if (!Base || !Base->IsPointer)
    return std::nullopt;
  const Field *Member = Launch.fieldOf(Base);
  const Atom Whole = Member ? (*Base)[0].atom() : Base;
  if (Whole->Is != Kind::Parameter || (Member && Member->Path.empty()))
    return std::nullopt;
  const Variable &Parameter = Launch.Kernel->Variables[Whole->Number];
  const int64_t Size = Member ? Member->ElementSize : Parameter.ElementSize;
  return ArrayArgument{Base,
                       Parameter.Name + (Member ? Member->Path : ""),
                       {Whole->Number, Member ? Member->Offset : 0},
                       std::max<int64_t>(Size, 1),
                       Size == 0,
                       Parameter.IsRestrict};
}

/// launchfix::apart compares the first n elements, and lets equal pointers
/// pass, so each item has to keep to its own element.
bool ArrayTest::isElementwise(const Access &A, const ArrayArgument &In) {
  if (auto Known = Elementwise.find(&A); Known != Elementwise.end())
    return Known->second;
  if (!Shape.stridesAlongXAlone() || Shape.keepsBlock())
    return false;
  const Range &Items = *Shape.along(0)->Items;
  // A short array may well lie within the length of a long one from its start.
  if (llvm::any_of(Shape.Loops, [&](const auto &Entry) {
        return !(Entry.second.Items == Items);
      }))
    return false;
  Sym Size = In.ElementSize;
  Access Own = A;
  Own.Address = A.Address - Items.at(globalIndex(0)).resolved() * Size;
  return Elementwise[&A] =
             staysWithin(Own, Size) && staysWithin(A, Items.End * Size);
}

/// Bytes in whole elements, if only its constant has to be rounded up.
static std::optional<Sym> inElements(Sym Bytes, int64_t Size) {
  Sym Count;
  for (Term T : Bytes.terms()) {
    if (!T.Factors.empty() && T.Coefficient % Size != 0)
      return std::nullopt;
    T.Coefficient = llvm::divideCeilSigned(T.Coefficient, Size);
    Count = Count + Sym(T);
  }
  return Count;
}

/// Whether Far comes from the ends of loops that run to them. Any other limit,
/// as in `j < most && s[j]`, may be the maximum of its type.
static bool isReached(const Instance &Launch, const Mapping &Shape,
                      const Access &A, const Footprint &Far) {
  Effect InLoops = *A.Source;
  llvm::erase_if(InLoops.Path, [&](Sym Test) {
    return atomOf(Test, Kind::And) ||
           llvm::none_of(Launch.Device->Loops, [&](const Loop &L) {
             return L.Condition == Test && !L.Exit;
           });
  });
  const std::optional<Footprint> Plain =
      reachOf(Launch, Access(Launch, Shape, InLoops));
  return Plain && Plain->Bytes == Far.Bytes;
}

bool ArrayTest::measure(const Access &A, const ArrayArgument &In) {
  auto [It, IsNew] = Measured.try_emplace(&A, false);
  if (!IsNew)
    return It->second;
  std::optional<Footprint> Far = reachOf(Launch, A);
  std::optional<Sym> Count =
      Far ? inElements(Far->Bytes, In.ElementSize) : std::nullopt;
  if (!Count)
    return false;
  if (!isReached(Launch, Shape, A, *Far))
    Capped.push_back(*Count);
  Sizes.insert(Far->Sizes.begin(), Far->Sizes.end());
  Array &Known = Arrays[In];
  Known.IsWritten |= A.Source->writes();
  auto Holds = [](Sym Larger, Sym Smaller) {
    return (Larger - Smaller).constant() >= 0;
  };
  llvm::erase_if(Known.Counts, [&](Sym Old) { return Holds(*Count, Old); });
  if (llvm::none_of(Known.Counts, [&](Sym Old) { return Holds(Old, *Count); }))
    Known.Counts.push_back(*Count);
  return It->second = true;
}

bool ArrayTest::add(const Access &Write, const Access &Other) {
  const auto Written = arrayArgument(Launch, Write.Address.base()),
             Second = arrayArgument(Launch, Other.Address.base());
  if (!Written || !Second)
    return false;
  auto Converse = Pairs.find(*Second);
  if (Converse == Pairs.end() || !Converse->second.count(*Written))
    Pairs[*Written].insert(*Second);
  AreElementwise = AreElementwise && isElementwise(Write, *Written) &&
                   isElementwise(Other, *Second);
  AreMeasured =
      AreMeasured && measure(Write, *Written) && measure(Other, *Second);
  return AreElementwise || AreMeasured;
}

void ArrayTest::require(Proof &Result) const {
  if (AreElementwise) {
    for (const auto &[Written, Others] : Pairs) {
      std::vector<Sym> Operands{Shape.along(0)->Items->End, Written.Base};
      for (const ArrayArgument &Other : Others)
        Operands.emplace_back(Other.Base);
      Result.require(Predicate::Apart, Operands);
    }
    return;
  }
  for (Sym Size : Sizes)
    Result.require(Predicate::AtLeast, {Size, 0});
  requireToFit(Result, Capped);
  std::vector<Sym> Operands{0};
  for (bool Written : {true, false})
    for (const auto &[In, Each] : Arrays) {
      if (Each.IsWritten != Written)
        continue;
      Sym Count = Each.Counts.front();
      for (Sym Other : llvm::drop_begin(Each.Counts))
        Count = select(less(Count, Other, As64Bits), Other, Count);
      Operands.insert(Operands.end(), {In.Base, Count});
      Operands[0] = Operands[0] + int(Written);
    }
  Result.require(Predicate::Separate, Operands);
}

} // namespace launchfix
