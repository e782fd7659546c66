#include "Emit/Hints.h"
#include "Legality/Proof.h"

namespace launchfix {

static bool isUneven(const Proof &Found) {
  const Trace &Device = *Found.Launch.Device;
  return llvm::any_of(Device.Effects, [&](const Effect &E) {
    bool IsInner = E.Loop != NoLoop && !Found.Shape.Loops.count(E.Loop);
    if (Found.KeepsBlock || !IsInner || !E.isControl())
      return false;
    bool MayEndLoop = E.Is == Effect::Repeat || Device.Loops[E.Loop].Exit;
    return MayEndLoop && Device.findSource(E.Operands[0], [](Atom A) {
      return A->Is == Kind::Geometry;
    });
  });
}

static unsigned contiguousDimension(const Proof &Found) {
  for (const Effect &E : Found.Launch.Device->Effects) {
    if (!E.writes())
      continue;
    Sym Address = Found.Shape.normal(E.Address).resolved();
    for (unsigned D : Dimensions) {
      Atom Item = globalIndex(D);
      for (const auto &[Id, Stride] : Found.Shape.Loops)
        if (Stride.Dimension == D && Found.Launch.Device->isWithin(E.Loop, Id))
          Item = Stride.Counter;
      auto Line = Address.linearIn(Item);
      if (Line && Line->first == int64_t(E.Ty.Size))
        return D;
    }
  }
  return 0;
}

Hints findHints(const Proof &Found) {
  return {isUneven(Found), contiguousDimension(Found)};
}

} // namespace launchfix
