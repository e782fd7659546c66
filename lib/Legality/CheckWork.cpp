// Under another shape, the kernel does the same for each item.

#include "Legality/Conditions.h"
#include "Legality/Convergence.h"
#include "Legality/Envelope.h"
#include "Legality/Guards.h"
#include "Legality/Leaks.h"
#include "Symbolic/Dependents.h"

namespace launchfix {

/// Whether Test may depend on what other threads do, be it through a branch
/// that a merged value does not show, or through memory.
static bool watchesOthers(const Trace &Device, Sym Test) {
  auto IsExchanged = [&](Atom A) {
    const Origin *From = Device.originOf(A);
    return From && From->Is == Origin::Exchanged;
  };
  return Device.findSource(Test, [&](Atom A) {
    const Origin *From = Device.originOf(A);
    if (!From || From->Loop == NoLoop ||
        (From->Is != Origin::Merged && From->Is != Origin::Loaded))
      return IsExchanged(A);
    return llvm::any_of(Device.Effects, [&](const Effect &E) {
      // A load such as __ldcg may wait for a volatile write.
      if (From->Is == Origin::Loaded && E.IsVolatile && E.writes() &&
          !E.IsShared && !From->Inputs.empty() &&
          E.Address.base() == From->Inputs.front().base())
        return true;
      const bool Feeds =
          From->Is == Origin::Merged
              ? E.Is == Effect::Branch
              : E.Is == Effect::Write && !E.IsShared &&
                    E.Address.base() == From->Inputs.front().base();
      return Feeds && Device.isWithin(E.Loop, From->Loop) &&
             Device.findSource(E.Operands[0], IsExchanged);
    });
  });
}

Objection checkNoWaiting(const Trace &Device, const Mapping &Shape) {
  for (const Effect &E : Device.Effects) {
    // A write alone waits for nothing, but in a loop it may tell of progress.
    if (E.IsVolatile && !E.IsShared &&
        (E.Is != Effect::Write || Shape.strides()))
      return Refusal{"threads may signal each other through volatile memory; "
                     "remove volatile if they do not",
                     E.Where};
    if (E.Is == Effect::Atomic && E.Loop != NoLoop &&
        !Shape.Loops.count(E.Loop) &&
        (E.Operation == "atomicCAS" || E.Operation == "atomicExch"))
      return Refusal{"threads may wait for each other in this loop; size the "
                     "launch by hand",
                     E.Where};
    if (E.isControl() && E.Loop != NoLoop &&
        (E.Is == Effect::Repeat || Device.Loops[E.Loop].Exit) &&
        watchesOthers(Device, E.Operands[0]))
      return Refusal{
          "this loop depends on what other threads do; size the launch by hand",
          E.Where};
  }
  return std::nullopt;
}

namespace {

/// What a thread that is added along one axis may do with no harm.
class AddedThread {
public:
  AddedThread(const Trace &Device, unsigned D)
      : Device(Device), Varying(Device, [&Device, D](Atom A) {
          const Origin *From = Device.originOf(A);
          return (A->Is == Kind::Geometry &&
                  Geometry::fromCode(A->Number).Dimension == D) ||
                 (From && From->Is == Origin::Merged);
        }) {
    for (const Effect &E : Device.Effects)
      if (!Parting && E.isControl() &&
          (isHidden(Device, E) || Device.mayLeaveLoop(E)) &&
          (varies(E.Operands) || varies(E.Path)))
        Parting = &E;
  }

  bool needsGuard(const Effect &E) const {
    // Other branches show in the paths of what they lead to.
    if (E.Is == Effect::Branch && E.Operation.empty() &&
        !Device.mayLeaveLoop(E))
      return false;
    if (E.Is != Effect::Read && E.Is != Effect::Check && !E.isControl())
      return true;
    // Unless the old threads did just this, it may go out of bounds or loop for
    // ever.
    return varies(E.Is == Effect::Read ? E.Address : E.Operands[0]) ||
           varies(E.Path) || (Parting && Parting < &E);
  }

private:
  bool varies(llvm::ArrayRef<Sym> Values) const {
    return llvm::any_of(Values,
                        [&](Sym Value) { return Varying.contains(Value); });
  }

  const Trace &Device;
  /// The values in which the threads along the axis may differ.
  const Dependents Varying;
  /// The first branch at which some may leave, with no sign in later paths.
  const Effect *Parting = nullptr;
};

} // namespace

static Objection checkGuarded(const Instance &Launch, const Mapping &Shape,
                              unsigned D) {
  const ItemAxis &Along = *Shape.along(D);
  const AddedThread Added(*Launch.Device, D);
  for (const Effect &E : Launch.Device->Effects)
    if (!isGuarded(Launch, Shape, E, D, *Along.Items) && Added.needsGuard(E) &&
        enforces(Condition::AddedThreadsIdle))
      return Refusal{
          E.Operation == "undefined"
              ? "this may be undefined in added threads; move it behind the "
                "guard"
              : "added threads would run this too; move it behind the guard",
          E.Where};
  return std::nullopt;
}

/// In rounds, the loop's own test lets all threads in while the first has an
/// item.
static Objection checkRounds(const Trace &Device, const Mapping &Shape,
                             LoopId Id, const AddedThread &Added) {
  const StrideLoop &Stride = Shape.Loops.at(Id);
  auto IsGuard = [&](Sym Condition) {
    std::optional<Range> Bound =
        upperBound(Shape.normal(Condition), Stride.Counter);
    return Bound && Bound->Divisors.empty() &&
           *Bound == Range{0, Stride.Items.End};
  };
  for (const Effect &E : Device.Effects)
    if (Device.isWithin(E.Loop, Id) &&
        (E.Is != Effect::Repeat || E.Loop != Id) && Added.needsGuard(E) &&
        llvm::none_of(conjuncts(E.Path), IsGuard))
      return Refusal{"in the last round, threads with no item run this too; "
                     "test the index first",
                     E.Where};
  return std::nullopt;
}

Objection checkStrideLoop(const Trace &Device, const Mapping &Shape,
                          LoopId Id) {
  const Loop &L = Device.Loops[Id];
  const StrideLoop &Stride = Shape.Loops.at(Id);
  const Range &Items = Stride.Items;
  if (L.Exit)
    return Refusal{"which items this exit skips depends on the stride; use "
                   "continue if only this item is to be skipped",
                   L.Exit};
  if (conjuncts(L.Condition).size() > 1)
    return Refusal{"the loop may stop early, at a point that depends on the "
                   "stride; test only its counter in its header",
                   L.Source->Where};
  const Range &Sized = *Shape.along(Stride.Dimension)->Items;
  if (Items == Sized
          ? Items.Comparison & ~Sized.Comparison & AsUnsigned
          : !(findEnvelope(Device, Shape, Stride.Dimension) == Sized))
    return Refusal{"no one range is known to hold those of all the stride "
                   "loops; give each a kernel of its own",
                   L.Source->Where};
  if (Items.End.find([](Atom A) { return A->Is == Kind::Unknown; }))
    return Refusal{
        "the end of this loop is not known at the launch, so a "
        "longer stride could wrap its counter; pass the end as an argument",
        L.Source->Where};
  const AddedThread Added(Device, Stride.Dimension);
  for (const Effect &E : Device.Effects)
    if (Device.isWithin(E.Loop, Id) &&
        (E.Is != Effect::Repeat || E.Loop != Id) &&
        !llvm::is_contained(E.Path, L.Condition) && Added.needsGuard(E))
      return Refusal{"this is part of the loop's test, which each thread runs "
                     "once more after its last item; move it into the body",
                     E.Where};
  return Stride.IsInRounds ? checkRounds(Device, Shape, Id, Added)
                           : std::nullopt;
}

/// Around its loops, a kernel may test whether its thread has an item. The old
/// launch may have had no thread without one.
static Objection checkAroundLoops(const Instance &Launch, const Mapping &Shape,
                                  unsigned D,
                                  llvm::ArrayRef<const Effect *> Around) {
  const Dependents Placed(*Launch.Device, [D](Atom A) {
    return A == geometry(Builtin::BlockIdx, D);
  });
  if (llvm::none_of(Around, [&](const Effect *E) {
        return Placed.contains(E->Address) ||
               llvm::any_of(E->Operands,
                            [&](Sym Value) { return Placed.contains(Value); });
      }))
    return std::nullopt;
  const AddedThread Added(*Launch.Device, D);
  for (const Effect *E : Around)
    if (Added.needsGuard(*E) &&
        !isWithin(Launch, Shape, *E, D, *Shape.along(D)->Items))
      return Refusal{
          "threads with no item would run this too; move it into the loop",
          E->Where};
  return std::nullopt;
}

static Objection checkStrided(const Instance &Launch, const Mapping &Shape,
                              unsigned D) {
  const Trace &Device = *Launch.Device;
  for (const auto &[Id, Stride] : Shape.Loops)
    if (Stride.Dimension == D)
      if (Objection Flaw = checkStrideLoop(Device, Shape, Id))
        return Flaw;
  std::vector<const Effect *> Around;
  for (const Effect &E : Device.Effects) {
    auto Depth = llvm::count_if(Shape.Loops, [&](const auto &Entry) {
      return Entry.second.Dimension == D &&
             Device.isWithin(E.Loop, Entry.first);
    });
    if (Depth > 1)
      return Refusal{"this is in two loops that stride the same way; let one "
                     "of them stride along another axis",
                     E.Where};
    if (Depth == 0 && !E.cooperates() && (E.writes() || E.Is == Effect::Print))
      return Refusal{"this runs once for each thread, not for each item; move "
                     "it into the loop, or to the host",
                     E.Where};
    if (Depth == 0)
      Around.push_back(&E);
  }
  return checkAroundLoops(Launch, Shape, D, Around);
}

static Objection checkAxis(const Instance &Launch, const Mapping &Shape,
                           unsigned D) {
  const Trace &Device = *Launch.Device;
  const ItemAxis &Along = *Shape.along(D);
  if (Along.strides())
    return enforces(Condition::RealStrideLoop) ? checkStrided(Launch, Shape, D)
                                               : std::nullopt;
  if (Along.Items)
    return checkGuarded(Launch, Shape, D);
  auto Write = llvm::find_if(Device.Effects, [&](const Effect &E) {
    return E.writes() && llvm::none_of(E.Path, [&](Sym Condition) {
             return Shape.normal(Condition).mentions(globalIndex(D));
           });
  });
  return Refusal{
      std::string("no one bound keeps added threads along ") + "xyz"[D] +
          " from running the kernel; test the index against the number of "
          "items before anything else",
      Write == Device.Effects.end() ? Launch.Kernel->Where : Write->Where};
}

Objection checkNoTeamwork(const Instance &Launch, const Mapping &Shape) {
  const Trace &Device = *Launch.Device;
  if (Device.Obstacle && enforces(Condition::AllCodeSeen))
    return Device.Obstacle;
  if (Launch.cooperates() && !Shape.keepsBlock())
    return Refusal{"the threads of a block cooperate here, so its size is part "
                   "of the algorithm; size the launch by hand",
                   Device.findCooperation()->Where};
  return checkNoWaiting(Device, Shape);
}

Objection checkWork(const Instance &Launch, const Mapping &Shape) {
  if (Objection Teamwork = checkNoTeamwork(Launch, Shape))
    return Teamwork;

  Leaks Found = findLeaks(Launch, Shape);
  if (Found.anyGeometry() && enforces(Condition::GeometryOnlyInIndex))
    return Found.anyGeometry();
  if (Found.Carried && enforces(Condition::RealStrideLoop))
    return Found.Carried;
  if (!Shape.isResized())
    return Refusal{"no loop was found that threads could share; write it with "
                   "an integer counter that goes up to an argument",
                   Launch.Kernel->Where};
  for (const ItemAxis &Along : Shape.axes()) {
    unsigned D = Along.Dimension;
    if (!Along.isResized())
      continue;
    if (!Found.UsesIndex[D])
      return Refusal{
          std::string("all threads along ") + "xyz"[D] +
              " repeat the same work, so their number matters; launch one "
              "thread along that axis if no more are meant",
          Launch.Kernel->Where};
    if (Objection Flaw = checkAxis(Launch, Shape, D))
      return Flaw;
  }
  return Launch.cooperates() ? checkCooperation(Launch, Shape) : std::nullopt;
}

} // namespace launchfix
