#include "Legality/Convergence.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

/// Whether A is the number of a warp, or tells some whole warps from the
/// others.
static bool isOfWarp(const Instance &Launch, Atom A) {
  const Atom Column = geometry(Builtin::ThreadIdx, 0);
  auto IsWholeWarps = [&](Sym Count) {
    return Launch.bind(Count).resolved().constant().value_or(1) % WarpSize == 0;
  };
  const bool HasWholeRows = IsWholeWarps(geometry(Builtin::BlockDim, 0));
  if (A->Is == Kind::Geometry)
    return HasWholeRows && (A == geometry(Builtin::ThreadIdx, 1) ||
                            A == geometry(Builtin::ThreadIdx, 2));
  return (A->Is == Kind::Divide || A->Is == Kind::Less) && (*A)[0] == Column &&
         IsWholeWarps((*A)[1]) &&
         (HasWholeRows || Launch.threadsPerBlock() == Launch.Block[0]);
}

bool isCommon(const Instance &Launch, const Mapping &Shape, Sym Value,
              LoopId At, Group Among) {
  const Trace &Device = *Launch.Device;
  std::vector<Sym> Pending{Value};
  auto Differs = [&](Atom A) {
    const Origin *From = Device.originOf(A);
    if (!From)
      return A->Is == Kind::Geometry &&
             Geometry::fromCode(A->Number).Variable == Builtin::ThreadIdx;
    llvm::append_range(Pending, From->Inputs);
    if (From->Is != Origin::LoopHead || Device.isWithin(At, From->Loop))
      return From->Is == Origin::Merged || From->Is == Origin::Exchanged;
    // What a loop leaves behind depends on when it ended.
    Pending.push_back(Device.Loops[From->Loop].Condition);
    return bool(Device.Loops[From->Loop].Exit);
  };
  llvm::SmallPtrSet<Atom, 16> Seen;
  while (!Pending.empty()) {
    Sym Next = Shape.normal(Pending.back()).resolved();
    Pending.pop_back();
    if (Among == Group::Warp)
      Next = Next.rewrite([&](Atom A) -> std::optional<Sym> {
        return isOfWarp(Launch, A) ? std::optional<Sym>(freshUnknown())
                                   : std::nullopt;
      });
    if (Next.find(Differs, Seen))
      return false;
  }
  return true;
}

Group groupOf(const Effect &Meeting) {
  return Meeting.Is == Effect::Shuffle ||
                 Meeting.Operation.contains("syncwarp") ||
                 Meeting.Operation.ends_with("_sync")
             ? Group::Warp
             : Group::Block;
}

bool isHidden(const Trace &Device, const Effect &E) {
  return E.Operation == "switch" ||
         (E.isControl() && (Device.Forgotten.count(E.Operands[0]) ||
                            Device.Forgotten.count(negation(E.Operands[0]))));
}

bool isConvergent(const Instance &Launch, const Mapping &Shape,
                  const Effect &Meeting) {
  const Trace &Device = *Launch.Device;
  LoopId Item = NoLoop;
  for (LoopId Id = Meeting.Loop; Id != NoLoop; Id = Device.Loops[Id].Parent)
    if (Shape.Loops.count(Id))
      Item = Id;
  if (Item == NoLoop)
    return true;

  std::vector<Sym> Conditions(
      llvm::find(Meeting.Path, Device.Loops[Item].Condition),
      Meeting.Path.end());
  for (const Effect &E : Device.Effects) {
    if (!E.isControl() || !Device.isWithin(E.Loop, Item))
      continue;
    bool IsAround = Device.isWithin(Meeting.Loop, E.Loop);
    if ((&E < &Meeting && isHidden(Device, E)) ||
        (IsAround && (E.Is == Effect::Repeat || Device.mayLeaveLoop(E))))
      Conditions.push_back(E.Operands[0]);
  }
  return llvm::all_of(Conditions, [&](Sym Condition) {
    return isCommon(Launch, Shape, Condition, Meeting.Loop, groupOf(Meeting));
  });
}

llvm::ArrayRef<Effect> effectsWithWholePaths(const Trace &Device, LoopId Item) {
  return llvm::ArrayRef(Device.Effects).take_until([&](const Effect &E) {
    return isHidden(Device, E) || (E.isControl() && Device.mayLeaveLoop(E) &&
                                   !Device.isWithin(E.Loop, Item));
  });
}

} // namespace launchfix
