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

/// Whether the threads that Test keeps from the loop Item may come to another
/// meeting like this one. They would pair up with those of any item.
static bool mayMeetElsewhere(const Trace &Device, const Effect &Meeting,
                             LoopId Item, Sym Test) {
  bool IsTested = false;
  return llvm::any_of(Device.Effects, [&](const Effect &E) {
    IsTested |= E.isControl() &&
                (E.Operands[0] == Test || E.Operands[0] == negation(Test));
    return E.cooperates() && !E.accessesMemory() &&
           groupOf(E) == groupOf(Meeting) && (IsTested || E.Loop != NoLoop) &&
           !Device.isWithin(E.Loop, Item) && !llvm::is_contained(E.Path, Test);
  });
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

  // What decides whether a thread comes here, within the loop and around it.
  const auto Entry = llvm::find(Meeting.Path, Device.Loops[Item].Condition);
  std::vector<Sym> Within(Entry, Meeting.Path.end()),
      Around(Meeting.Path.begin(), Entry);
  for (const Effect &E : Device.Effects)
    if (E.isControl() && ((&E < &Meeting && isHidden(Device, E)) ||
                          (Device.isWithin(Meeting.Loop, E.Loop) &&
                           (E.Is == Effect::Repeat || Device.mayLeaveLoop(E)))))
      (Device.isWithin(E.Loop, Item) ? Within : Around)
          .push_back(E.Operands[0]);
  auto IsCommon = [&](Sym Test) {
    return isCommon(Launch, Shape, Test, Meeting.Loop, groupOf(Meeting));
  };
  return llvm::all_of(Within, IsCommon) && llvm::all_of(Around, [&](Sym Test) {
           return IsCommon(Test) ||
                  !mayMeetElsewhere(Device, Meeting, Item, Test);
         });
}

llvm::ArrayRef<Effect> effectsWithWholePaths(const Trace &Device, LoopId Item) {
  return llvm::ArrayRef(Device.Effects).take_until([&](const Effect &E) {
    return isHidden(Device, E) || (E.isControl() && Device.mayLeaveLoop(E) &&
                                   !Device.isWithin(E.Loop, Item));
  });
}

} // namespace launchfix
