// The same warps in other blocks. The helper moves the ends of the blocks along
// one axis, from one boundary between warps to another. Every thread then has
// the global index, the lane and the neighbours that it had, in a launch of as
// many threads. So no guard is needed, and a thread may keep what state it
// likes.

#include "IR/KnownFunctions.h"
#include "Legality/Conditions.h"
#include "Legality/IndexParts.h"
#include "Legality/Leaks.h"
#include "Legality/Proof.h"

namespace launchfix {

/// The helper takes the last axis along which the block is longer than 1.
static std::vector<unsigned> axesThatMayMove(const Instance &Launch) {
  std::vector<unsigned> Axes;
  const Facts Known = Launch.facts();
  for (unsigned D : llvm::reverse(Dimensions)) {
    if (Launch.Block[D].resolved() != 1)
      Axes.push_back(D);
    if (Known.provesAtLeast(Launch.Block[D], 2))
      break;
  }
  return Axes;
}

static Objection checkAxis(const Instance &Launch, const Mapping &Shape,
                           unsigned D) {
  if (Objection Flaw = checkNoWaiting(*Launch.Device, Shape))
    return Flaw;
  const Leaks Found = findLeaks(Launch, Shape);
  if (Found.anyGeometry() && enforces(Condition::GeometryOnlyInIndex))
    return Found.anyGeometry();
  if (!Found.UsesIndex[D] && known(Launch.Block[D]).value_or(1) != 1)
    return Refusal{std::string("all threads along ") + "xyz"[D] +
                       " repeat the same work, and may race",
                   Launch.Kernel->Where};
  for (const IndexPart &Part : findIndexParts(Launch, Shape)) {
    const auto [Value, Most] = Part.limit(threadTotal(D));
    const int64_t Known = Launch.bind(Value).resolved().constant().value_or(-1);
    if ((Known < 0 || Known > Most) && enforces(Condition::NothingWraps))
      return Part.mayWrap();
  }
  auto IsNatural = [&](Sym Size) {
    return Launch.facts().provesAtLeast(Launch.bind(Size), 0);
  };
  for (const UnsignedPart &Part : findUnsignedParts(Launch, Shape))
    if ((!Part.Sizes || !llvm::all_of(*Part.Sizes, IsNatural)) &&
        enforces(Condition::NothingWraps))
      return Part.mayBeNegative();
  return std::nullopt;
}

static Objection checkSameWarps(const Instance &Launch) {
  const Trace &Device = *Launch.Device;
  if (Device.Obstacle && enforces(Condition::AllCodeSeen))
    return Device.Obstacle;
  for (const Effect &E : Device.Effects)
    if (E.cooperates() &&
        (E.accessesMemory() || !isWarpOperation(E.Operation)) &&
        enforces(Condition::NoCooperation))
      return Refusal{"the warps of a block cooperate here, so its size is part "
                     "of the algorithm; size the launch by hand",
                     E.Where};
  for (unsigned D : axesThatMayMove(Launch))
    if (Objection Flaw = checkAxis(Launch, Mapping::ofWarps(D), D))
      return Flaw;
  return checkNoPlainRace(Launch, findMapping(Launch));
}

Proof proveSameWarps(const Instance &Launch) {
  const std::vector<unsigned> Axes = axesThatMayMove(Launch.believed());
  return {Launch, Mapping::ofWarps(Axes.empty() ? 0 : Axes.back()),
          checkSameWarps(Launch)};
}

} // namespace launchfix
