#include "Legality/IndexParts.h"

namespace launchfix {

IndexPart::Limit IndexPart::limit(Sym Count) const {
  return IsWithinBlock ? Limit{Scale, 1'000'000}
                       : Limit{Count * Scale, INT32_MAX};
}

Refusal IndexPart::mayWrap() const {
  return {"this product has 32 bits, and could wrap in other blocks; compute "
          "it in 64",
          Use->Where};
}

/// The axis whose shape Value reads, if the blocks along it may change.
static const ItemAxis *findMovingAxis(const Mapping &Shape, Sym Value) {
  const ItemAxis *Along = nullptr;
  const bool Moves = Value.find([&](Atom A) {
    if (A->Is != Kind::Geometry)
      return false;
    // A dimension with no axis of its own is flattened into x.
    const unsigned D = Geometry::fromCode(A->Number).Dimension;
    Along = Shape.along(Shape.along(D) ? D : 0);
    return Along && Along->On == ItemAxis::Global;
  });
  return Moves ? Along : nullptr;
}

static std::optional<IndexPart> asPart(const Mapping &Shape, const Term &T,
                                       const IntegerUse &Use) {
  const ItemAxis *Along = findMovingAxis(Shape, Sym(T));
  if (!Along)
    return std::nullopt;
  const unsigned D = Along->Dimension;
  Sym Scale = Sym(T.Coefficient) * (T.Coefficient < 0 ? -1 : 1);
  for (Atom Factor : T.Factors)
    if (!findMovingAxis(Shape, Factor))
      Scale = Scale * Factor;
  // The helper keeps the index itself within its type, and a stride too.
  if (Scale.resolved() == 1 ||
      (Along->strides() && Sym(T).mentions(geometry(Builtin::GridDim, D))))
    return std::nullopt;
  const bool IsWithinBlock = !Sym(T).mentions(geometry(Builtin::BlockIdx, D)) &&
                             !Sym(T).mentions(geometry(Builtin::GridDim, D));
  return IndexPart{D, Scale, IsWithinBlock, &Use};
}

std::vector<IndexPart> findIndexParts(const Instance &Launch,
                                      const Mapping &Shape) {
  std::vector<IndexPart> Parts;
  for (const IntegerUse &Use : Launch.Device->IntegerUses)
    if (Use.Ty.Size < 8 && findMovingAxis(Shape, Use.Value) &&
        findMovingAxis(Shape, Shape.normal(Use.Value).resolved()))
      for (const Term &T : Use.Value.terms())
        if (std::optional<IndexPart> Part = asPart(Shape, T, Use))
          Parts.push_back(*Part);
  return Parts;
}

} // namespace launchfix
