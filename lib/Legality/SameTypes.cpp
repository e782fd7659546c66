#include "Legality/SameTypes.h"
#include "Legality/Mapping.h"

namespace launchfix {

namespace {

/// The types in which a kernel puts each value to each kind of use.
class TypesInUse {
public:
  explicit TypesInUse(llvm::ArrayRef<CanonicalUse> Uses) {
    for (const CanonicalUse &Use : Uses)
      Codes[keyOf(Use)].insert(Use.Source->Ty.code());
  }

  /// Whether it has such a use, of any type.
  bool has(const CanonicalUse &Use) const { return Codes.count(keyOf(Use)); }
  bool hasType(const CanonicalUse &Use) const {
    return has(Use) && Codes.at(keyOf(Use)).count(Use.Source->Ty.code());
  }

private:
  using Key = std::tuple<Sym, Op, Type::Kind>;
  static Key keyOf(const CanonicalUse &Use) {
    return {Use.Value, Use.Source->User->Is, Use.Source->User->Ty.Is};
  }

  std::map<Key, std::set<int64_t>> Codes;
};

} // namespace

/// Whether Value is more than a sum of counters, positions and sizes, each of
/// which the helper keeps within an int.
static bool isScaled(Sym Value) {
  auto IsGeometry = [](Atom A) { return A->Is == Kind::Geometry; };
  return llvm::any_of(Value.resolved().terms(), [&](const Term &T) {
    return !T.Factors.empty() &&
           ((T.Coefficient != 1 && T.Coefficient != -1) ||
            (T.Factors.size() > 1 && !llvm::all_of(T.Factors, IsGeometry)));
  });
}

/// Whether the original may have leant on the wrapping of its type. It did not
/// overflow a signed one, and a subscript that wrapped was out of bounds.
static bool mayHaveWrapped(const IntegerUse &Use) {
  return Use.User->Is != Op::Offset && Use.Ty.isUnsigned() &&
         (Use.MayWrap || (Use.Ty.Size < 8 && isScaled(Use.Value)));
}

/// Whether a use that an edit brings has the value of its polynomial.
static bool isExact(const IntegerUse &Use) {
  const Node &User = *Use.User;
  // As in `threadIdx.x / 32`.
  if (atomOf(Use.Value, Kind::Geometry) &&
      (User.Is == Op::Divide || User.Text == "&") &&
      ignoreConversions(User[1]).Is == Op::Constant)
    return true;
  if (Use.Ty.Size == 8)
    return !Use.MayWrap || User.Is == Op::Offset;
  return !Use.MayWrap && !isScaled(Use.Value) &&
         (User.Is == Op::Offset || User.Is == Op::Less ||
          (User.Is == Op::Convert && User.Ty.isInteger()));
}

/// What an edit may add or drop. It copies an argument or a bound with its
/// types, and the proof of the new kernel has seen those of a loop's test.
static bool isOfHeader(const IntegerUse &Use) {
  return isUniform(Use.Value) || Use.User->Ty.Is == Type::Bool;
}

bool keepsTypes(llvm::ArrayRef<CanonicalUse> Old,
                llvm::ArrayRef<CanonicalUse> New) {
  const TypesInUse Before(Old), After(New);
  auto Stays = [&](const CanonicalUse &Use) {
    return After.hasType(Use) || !mayHaveWrapped(*Use.Source) ||
           (!After.has(Use) && isOfHeader(*Use.Source));
  };
  auto IsSound = [&](const CanonicalUse &Use) {
    return Before.hasType(Use) || isExact(*Use.Source) ||
           (!Before.has(Use) && isOfHeader(*Use.Source));
  };
  return llvm::all_of(Old, Stays) && llvm::all_of(New, IsSound);
}

} // namespace launchfix
