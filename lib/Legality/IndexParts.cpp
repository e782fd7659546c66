#include "Legality/IndexParts.h"
#include "IR/Tree.h"

namespace launchfix {

IndexPart::Limit IndexPart::limit(Sym Count) const {
  if (IsWithinBlock)
    return {Scale, 1'000'000};
  const int64_t Factor = Scale.constant().value_or(0);
  return Factor > 0 ? Limit{Count, INT32_MAX / Factor}
                    : Limit{Count * Scale, INT32_MAX};
}

Refusal IndexPart::mayWrap() const {
  return {"this product has 32 bits, and could wrap in other blocks; compute "
          "it in 64",
          Use->Where};
}

Refusal UnsignedPart::mayBeNegative() const {
  return {"this unsigned offset could go below zero in other blocks; compute "
          "it in a signed type",
          Use->Where};
}

/// Adds to Sizes the values at the launch that make Value natural if they are.
/// False if there are none.
static bool findSizes(const Trace &Device, Sym Value, std::vector<Sym> &Sizes) {
  auto IsNatural = [&](Atom A) {
    if (Device.Unsigned.count(A) || Facts().provesAtLeast(A, 0))
      return true;
    if (isUniform(A))
      return findSizes(Device, A, Sizes);
    for (const Loop &L : Device.Loops)
      for (const LoopVariable &V : L.Variables)
        if (V.Head == A)
          return !V.step().mentions(A) && L.Counter == A &&
                 findSizes(Device, V.Start, Sizes) &&
                 findSizes(Device, V.step(), Sizes);
    return false;
  };
  Sym Rest;
  for (const Term &T : Value.resolved().terms())
    if (isUniform(Sym(T)))
      Rest = Rest + Sym(T);
    else if (T.Coefficient < 0 || !llvm::all_of(T.Factors, IsNatural))
      return false;
  if (!Rest.constant())
    Sizes.push_back(Rest);
  return Rest.constant().value_or(0) >= 0;
}

namespace {

/// The parts of the index along one axis that is resized.
class PartFinder {
public:
  PartFinder(const Trace &Device, const Mapping &Shape, const ItemAxis &Along)
      : Shape(Shape), Along(Along), D(Along.Dimension) {
    for (const auto &[Id, Stride] : Shape.Loops)
      for (const LoopVariable &V : Device.Loops[Id].Variables)
        if (Stride.Dimension == D && V.Head == Stride.Counter) {
          for (Sym Own : {V.Start.resolved(), V.step().resolved()})
            for (const Term &T : Own.terms())
              OfHeaders.insert(Sym(T));
          if (Stride.IsInRounds)
            Rounds.insert(V.Head);
        }
  }

  void search(const IntegerUse &Use, std::vector<IndexPart> &Parts) const {
    // Any other use would show the shape itself, which condition 2 refuses.
    if (Use.Ty.Size < 8 &&
        (Use.User->Is == Op::Offset || Use.User->Is == Op::Convert) &&
        moves(Use.Value) && dependsOnShape(Use.Value))
      for (const Term &T : Use.Value.terms())
        if (std::optional<IndexPart> Part = asPart(T, Use))
          Parts.push_back(*Part);
  }

  /// A conversion of such a part would show the shape itself.
  bool mayGoBelowZero(const IntegerUse &Use) const {
    return Use.MayWrap && Use.Ty.Size < 8 && Use.User->Is == Op::Offset &&
           moves(Use.Value) && dependsOnShape(Use.Value);
  }

  bool followsGrid(Sym Value) const {
    return Value.find([&](Atom A) {
      return Rounds.count(A) || A == geometry(Builtin::BlockIdx, D) ||
             A == geometry(Builtin::GridDim, D);
    });
  }

private:
  /// Whether Value has a built-in variable or a counter that a new shape
  /// changes.
  bool moves(Sym Value) const {
    return Value.find([&](Atom A) {
      if (A->Is != Kind::Geometry)
        return Rounds.count(A) != 0;
      if (Along.On == ItemAxis::Block)
        return A == geometry(Builtin::BlockIdx, D) ||
               A == geometry(Builtin::GridDim, D);
      // A dimension with no axis of its own is flattened into x.
      const unsigned Own = Geometry::fromCode(A->Number).Dimension;
      return (Shape.along(Own) ? Own : 0) == D;
    });
  }

  /// Under a stride, so does the number of a thread's first item.
  bool dependsOnShape(Sym Value) const {
    return Shape.normal(Value).resolved().find([&](Atom A) {
      return A == globalIndex(D) ? Along.strides()
                                 : A->Is == Kind::Geometry && moves(A);
    });
  }

  std::optional<IndexPart> asPart(const Term &T, const IntegerUse &Use) const {
    Sym Scale = Sym(T.Coefficient) * (T.Coefficient < 0 ? -1 : 1);
    bool IsWithinBlock = true;
    for (Atom Factor : T.Factors)
      if (!moves(Factor))
        Scale = Scale * Factor;
      else if (followsGrid(Factor))
        IsWithinBlock = false;
    // The helper keeps the index within its type, and a start and a stride too.
    if (!moves(Sym(T)) || Scale.resolved() == 1 ||
        (Along.On == ItemAxis::Block &&
         Scale == geometry(Builtin::BlockDim, 0)) ||
        OfHeaders.count(Sym(T).resolved()))
      return std::nullopt;
    return IndexPart{D, Scale, IsWithinBlock, &Use};
  }

  const Mapping &Shape;
  const ItemAxis &Along;
  const unsigned D;
  /// The terms of the starts and the steps of its stride loops.
  std::set<Sym> OfHeaders;
  /// The counters of those that go in rounds.
  std::set<Atom> Rounds;
};

} // namespace

std::vector<IndexPart> findIndexParts(const Instance &Launch,
                                      const Mapping &Shape) {
  std::vector<IndexPart> Parts;
  for (const ItemAxis &Along : Shape.axes()) {
    if (!Along.isResized())
      continue;
    const PartFinder Finder(*Launch.Device, Shape, Along);
    for (const IntegerUse &Use : Launch.Device->IntegerUses)
      Finder.search(Use, Parts);
  }
  return Parts;
}

std::vector<UnsignedPart> findUnsignedParts(const Instance &Launch,
                                            const Mapping &Shape) {
  std::vector<UnsignedPart> Parts;
  for (const ItemAxis &Along : Shape.axes()) {
    if (!Along.isResized())
      continue;
    const PartFinder Finder(*Launch.Device, Shape, Along);
    for (const IntegerUse &Use : Launch.Device->IntegerUses) {
      if (!Finder.mayGoBelowZero(Use))
        continue;
      UnsignedPart &Part = Parts.emplace_back(
          UnsignedPart{{}, !Finder.followsGrid(Use.Value), &Use});
      if (std::vector<Sym> Sizes; findSizes(*Launch.Device, Use.Value, Sizes))
        Part.Sizes = std::move(Sizes);
    }
  }
  return Parts;
}

} // namespace launchfix
