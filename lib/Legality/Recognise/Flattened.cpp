// i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x

#include "Legality/Recognise/Recognisers.h"

namespace launchfix {

/// Extends Numbered by the one of Rest that Value counts next, if there is one.
static bool extend(ItemAxis &Numbered, Sym Value, std::vector<Geometry> &Rest) {
  for (auto It = Rest.begin(); It != Rest.end(); ++It) {
    Atom Next = geometry(It->Variable, It->Dimension);
    auto Line = Value.linearIn(Next);
    if (!Line || Line->first != Numbered.Total)
      continue;
    Numbered.Position = Numbered.Position + Numbered.Total * Next;
    Numbered.Total =
        Numbered.Total * geometry(It->Variable == Builtin::ThreadIdx
                                      ? Builtin::BlockDim
                                      : Builtin::GridDim,
                                  It->Dimension);
    Rest.erase(It);
    return true;
  }
  return false;
}

/// The numbering that Value is, but for a constant. It starts as the hardware's
/// does, so that neighbours share a warp.
static std::optional<ItemAxis> numberingOf(Sym Value) {
  ItemAxis Numbered{ItemAxis::Global, 0, 0, 1};
  std::vector<Geometry> Rest;
  for (unsigned D : Dimensions) {
    std::vector<Geometry> Thread{{Builtin::ThreadIdx, D}};
    if (!extend(Numbered, Value, Thread) && D == 0)
      return std::nullopt;
    Rest.push_back({Builtin::BlockIdx, D});
  }
  while (extend(Numbered, Value, Rest))
    continue;
  if (!isUniform(Value - Numbered.Position) ||
      !Numbered.Position.mentions(geometry(Builtin::BlockIdx, 0)) ||
      Numbered.Total == threadTotal(0))
    return std::nullopt;
  return Numbered;
}

std::optional<ItemAxis> recogniseFlattened(const Instance &Launch) {
  std::vector<Sym> Candidates;
  for (const Loop &L : Launch.Device->Loops)
    for (const LoopVariable &V : L.Variables)
      Candidates.push_back(V.Start);
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is == Effect::Branch)
      E.Operands[0].forEachAtom([&](Atom A) {
        if (A->Is == Kind::Less || A->Is == Kind::Divide)
          llvm::append_range(Candidates, A->Operands);
      });
  for (Sym Value : Candidates)
    if (std::optional<ItemAxis> Numbered = numberingOf(Value.resolved()))
      return Numbered;
  return std::nullopt;
}

} // namespace launchfix
