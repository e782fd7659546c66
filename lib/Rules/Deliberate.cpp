#include "Rules/Deliberate.h"
#include "Legality/Leaks.h"
#include "Rules/Amounts.h"
#include "Rules/LongReduction.h"

namespace launchfix {

static bool isGeometry(Atom A) { return A->Is == Kind::Geometry; }

static bool any(const Instance &Launch,
                llvm::function_ref<bool(const Effect &)> Test) {
  return llvm::any_of(Launch.Device->Effects, Test);
}

/// Whether a thread may go through several items in a loop.
static bool loopsOverItems(const Instance &Launch) {
  return any(Launch, [&](const Effect &E) {
    return E.Is == Effect::Repeat &&
           Launch.Device->findSource(E.Operands[0], isGeometry);
  });
}

const char *whyDeliberate(const Instance &Launch, const Mapping &Shape) {
  if (Launch.cooperates()) {
    if (known(Launch.blocks()) == 1)
      return isLongReduction(Launch) ? nullptr : "its one block cooperates";
    return Shape.strides() ? nullptr : TiedBlock;
  }
  if (!Launch.Device->Obstacle && !any(Launch, std::mem_fn(&Effect::writes)))
    return any(Launch, [](const Effect &E) { return E.Is == Effect::Print; })
               ? "the kernel only prints"
               : "the kernel writes nothing";
  return nullptr;
}

/// Whether the kernel prints a built-in variable or compares one with a number.
static bool showsGeometry(const Instance &Launch) {
  return any(Launch, [&](const Effect &E) {
    auto IsBare = [](Sym Value) { return atomOf(Value, Kind::Geometry); };
    if (E.Is == Effect::Print || E.Is == Effect::Write)
      return llvm::any_of(E.Operands, IsBare);
    return E.Is == Effect::Branch && E.Operands[0].find([&](Atom A) {
      return (A->Is == Kind::Equal || A->Is == Kind::Less) &&
             ((IsBare((*A)[0]) && known((*A)[1])) ||
              (IsBare((*A)[1]) && known((*A)[0])));
    });
  });
}

static bool isInKernel(const Launch &L) {
  return llvm::any_of(L.In->Functions, [&](const Function &F) {
    return F.IsKernel && F.Where.contains(L.Site->Where);
  });
}

static bool readsGeometry(const Instance &Launch) {
  return any(Launch, [&](const Effect &E) {
    auto Reads = [&](Sym Value) {
      return Launch.Device->findSource(Value, isGeometry);
    };
    return Reads(E.Address) || llvm::any_of(E.Operands, Reads);
  });
}

const char *whyDeliberate(const Instance &Launch, const Proof &Found) {
  if (isLongReduction(Launch) &&
      (Launch.isOneThread() || readsGeometry(Launch)))
    return nullptr;
  const Instance &Read = Found.Launch;
  bool IsOneThread = known(Launch.blocks() * Launch.threadsPerBlock()) == 1;
  bool IsSerial = Found.Flaw && !Found.OnlyMayOverlap;
  if (IsOneThread && IsSerial && !findMapping(Launch).strides())
    return "it has no parallel work";
  if (!IsOneThread && !readsGeometry(Launch))
    return "all its threads do the same work";

  bool IsCounted = Found.Shape.strides() || !loopsOverItems(Read);
  int64_t Items =
      IsCounted ? knownWork(Read, Found.Shape).value_or(INT64_MAX) : INT64_MAX;
  if (Items <= WarpSize)
    return "it has at most 32 items";
  if (known(Launch.blocks()) == 1 && Items <= SmallBlock && !IsOneThread)
    return "one small block is enough for its items";

  if (known(Launch.threadsPerBlock()) == WarpSize && isInKernel(*Launch.Source))
    return "it is one of many small grids that a kernel starts";
  if (Found.Flaw && !Launch.cooperates() && showsGeometry(Launch) &&
      findLeaks(Read, Found.Shape).anyGeometry())
    return "the kernel prints or tests its own geometry";
  if (Found.Flaw && known(Launch.threadsPerBlock()) == WarpSize &&
      !Found.Shape.strides() && known(Launch.blocks()) != 1 &&
      (Launch.Device->Obstacle || findLeaks(Read, Found.Shape).anyGeometry()))
    return "the kernel is written for one warp a block";
  return nullptr;
}

} // namespace launchfix
