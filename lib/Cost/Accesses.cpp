#include "Cost/Accesses.h"
#include "Cost/Steps.h"
#include "Symbolic/Dependents.h"

namespace launchfix {

static bool isPosition(Atom A, unsigned D) {
  return A == geometry(Builtin::ThreadIdx, D) || A == globalIndex(D);
}

/// Address on the first turn of each loop, for an item away from the edges at
/// which an index is clamped.
static Sym typicalAddress(const Trace &Device, Sym Address) {
  for (const Loop &Each : llvm::reverse(Device.Loops)) {
    std::map<Atom, Sym> Starts;
    for (const LoopVariable &Variable : Each.Variables)
      if (Address.mentions(Variable.Head))
        Starts.emplace(Variable.Head, Variable.Start);
    if (!Starts.empty())
      Address = Address.substitute(Starts);
  }
  return Address.current().rewrite([](Atom A) -> std::optional<Sym> {
    if (A->Is != Kind::Select)
      return std::nullopt;
    auto Moves = [](Atom B) { return B->Is == Kind::Geometry; };
    return (*A)[1].find(Moves) ? (*A)[1] : (*A)[2];
  });
}

static std::optional<int64_t> strideOf(const Instance &Launch, Sym Address,
                                       unsigned D, const Dependents &Moving) {
  auto Line = Address.linearIn(geometry(Builtin::ThreadIdx, D));
  if (!Line || Moving.contains(Line->second))
    return std::nullopt;
  // A stride that is decided at run time is most often the length of a row.
  int64_t Bytes = known(Launch.bind(Line->first)).value_or(LineBytes);
  return std::abs(std::clamp(Bytes, -LineBytes, LineBytes));
}

bool Traffic::isDenseAlong(unsigned Dimension) const {
  return Strides[Dimension] && *Strides[Dimension] <= int64_t(Is->Ty.Size);
}

int64_t Traffic::linesFor(Sides Warp) const {
  int64_t Lines = 1;
  for (unsigned D : Dimensions)
    if (!isDenseAlong(D))
      Lines *= (Warp[D] - 1) * Strides[D].value_or(LineBytes) / LineBytes + 1;
  return Lines;
}

std::vector<Traffic> findAccesses(const Instance &Launch,
                                  const Mapping &Shape) {
  std::vector<Traffic> Found;
  std::map<unsigned, Dependents> Moving;
  for (const ItemAxis &Along : Shape.axes())
    Moving.try_emplace(
        Along.Dimension, *Launch.Device,
        [D = Along.Dimension](Atom A) { return isPosition(A, D); });
  for (const Effect &E : Launch.Device->Effects) {
    if (!E.accessesMemory() || E.IsShared)
      continue;
    Traffic &Each = Found.emplace_back(
        Traffic{&E, timesPerItem(Launch, Shape, E.Loop), {}});
    Sym Address = typicalAddress(*Launch.Device, E.Address);
    for (unsigned D : Dimensions)
      if (const ItemAxis *Along = Shape.along(D); !Along || !Along->isResized())
        Each.Strides[D] = 0;
      else if (!E.isFetch())
        Each.Strides[D] = strideOf(Launch, Address, D, Moving.at(D));
  }
  return Found;
}

double linesFor(Sides Warp, llvm::ArrayRef<Traffic> All) {
  double Lines = 0;
  // A lookup costs the same whichever way the warp lies.
  for (const Traffic &Each : All)
    Lines += Each.Times * double(Each.isRegular() ? Each.linesFor(Warp) : 8);
  return Lines;
}

bool isDenseAlongY(const Instance &Launch, const Mapping &Shape) {
  const std::vector<Traffic> All = findAccesses(Launch, Shape);
  return linesFor({1, WarpSize, 1}, All) < linesFor({WarpSize, 1, 1}, All);
}

} // namespace launchfix
