// What a proof may believe of the host.
//
// Host code is arbitrary C++, and following its values will always leak. So
// only a scalar or dim3 variable whose address never escapes is evident.
// Whatever else is read is a Kind::Likely: findings see the value that was
// followed, and proofs know only that two reads of one place agree if no code
// between them could write.

#include "Symbolic/Execute/Executor.h"

namespace launchfix {

/// Nothing can change what a call to the helper gives.
static bool isShape(Sym Value) {
  return Value.atom() && Value.atom()->isHelperCall();
}

bool Executor::isEvident(Atom Object) const {
  if (!Object || Object->Is != Kind::Local)
    return false;
  const Variable &Declared = *Infos.at(Object).Declared;
  // Only the expression that made a temporary can hand out its address.
  if (Declared.isTemporary())
    return !Escaped.count(Object);
  return !Declared.Escapes || Declared.IsFixed;
}

Sym Executor::likely(Sym Value, Sym Address, Type Ty) {
  PlacesRead.push_back(Address);
  Atom Read = internAtom({Kind::Likely,
                          Ty.isPointer(),
                          0,
                          {},
                          {Value, Address, Now.Objects[Moment]}});
  if (Ty.isUnsigned())
    Unsigned.insert(Read);
  return Read;
}

Sym Executor::moment() { return Side == Host ? Now.Objects[Moment] : 0; }

void Executor::passTime() {
  if (Side != Host)
    return;
  Now.Objects[Moment] = freshUnknown();
  PlacesRead.emplace_back(0);
}

Sym Executor::loadOnHost(Sym Address, Type Ty, bool IsVolatile) {
  Sym Believed = Address.believed();
  if (IsVolatile || (isEvident(Address.base()) && cellAt(Address, Ty)))
    return load(Address, Ty, IsVolatile);
  Sym Value = load(Believed, Ty);
  if (isShape(Value))
    return Value;
  // The same bytes are another number in another type.
  int64_t As = Ty.isReal() ? -Ty.code() : Ty.code();
  if ((Ty.isInteger() || Ty.isReal()) &&
      ReadAs.try_emplace(Address, As).first->second != As)
    Address = apply("as", {Address, As});
  return likely(Value.believed(), Address, Ty);
}

void Executor::storeOnHost(Sym Address, Sym Value, Type Ty) {
  if (isEvident(Address.base()) || isShape(Value))
    return store(Address, Value, Ty);
  // Where the address is only likely, so is the write.
  Sym Believed = Address.believed();
  if (isEvident(Believed.base()))
    Value = likely(Value, freshUnknown(), Ty);
  store(Believed, Value, Ty);
  PlacesWritten.push_back(Believed);
  passTime();
}

/// Keeps the value for findings, and takes it away from proofs.
void Executor::doubt(Atom Object) {
  if (auto It = Now.Objects.find(Object);
      Side == Host && It != Now.Objects.end())
    It->second =
        likely(It->second, freshUnknown(), Infos.at(Object).Declared->Ty);
}

} // namespace launchfix
