#include "Symbolic/ReadOnly.h"
#include "llvm/ADT/SetVector.h"

namespace launchfix {

bool isReadOnly(const Trace &Device, Sym Pointer) {
  llvm::SetVector<Atom> Bases;
  Bases.insert(Pointer.base());
  // Each choice adds its arms.
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (size_t Next = 0; Next < Bases.size(); ++Next) {
    const Atom Base = Bases[Next];
    if (!Base)
      return false;
    const Origin *From = Device.originOf(Base);
    llvm::ArrayRef<Sym> Arms;
    if (Base->Is == Kind::Select)
      Arms = llvm::ArrayRef(Base->Operands).drop_front();
    else if (From && From->Is == Origin::Merged)
      Arms = From->Inputs;
    else if (Base->Is != Kind::Global || Space(Base->Number) != Space::Host)
      return false;
    for (Sym Arm : Arms)
      Bases.insert(Arm.base());
  }
  return true;
}

} // namespace launchfix
