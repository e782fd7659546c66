// Steps that leave no result, and may still be undefined. A compiler takes it
// that no thread comes to one, and drops the guard that would let a thread do
// so. Each is recorded, since an added thread may come where no old one did.

#include "Symbolic/Execute/Executor.h"
#include "Symbolic/Facts.h"

namespace launchfix {

void Executor::noteUndefined(Sym Cause) {
  if (Side != Host && Now.IsReached)
    record(Effect::Check, {Cause}).Operation = "undefined";
}

void Executor::noteSubscript(Sym Address, Type Ty) {
  Atom Array = Address.base();
  if (Side == Host || !Array || Array->Is != Kind::Local)
    return;
  const Sym Offset = Address - Array;
  const int64_t Last =
      int64_t(Infos.at(Array).Declared->Ty.Size) - int64_t(Ty.Size);
  const std::optional<int64_t> Known = Offset.resolved().constant();
  const bool IsInside = Known ? *Known >= 0 && *Known <= Last
                              : Facts().provesAtLeast(Last, Offset) &&
                                    Facts().provesAtLeast(Offset, 0);
  if (!IsInside)
    noteUndefined(Offset);
}

/// A divisor that all threads share is one that the old ones divided by.
void Executor::noteDivisor(Sym Divisor) {
  auto MayDiffer = [](Atom A) {
    return A->Is == Kind::Unknown ||
           (A->Is == Kind::Geometry && !Geometry::fromCode(A->Number).isSize());
  };
  if (Side != Host && (Divisor.find(MayDiffer) || Divisor.resolved() == 0) &&
      !Facts().provesAtLeast(Divisor, 1))
    noteUndefined(Divisor);
}

/// Whether some path leaves Value unset, or null if it is an address.
bool Executor::mayBeUnset(Sym Value, bool IsAddress) const {
  auto IsNull = [](Sym Arm) { return Arm.constant().has_value(); };
  return Side != Host &&
         ((IsAddress && IsNull(Value)) || Value.find([&](Atom A) {
           return Unset.count(A) ||
                  (IsAddress && A->Is == Kind::Select && A->IsPointer &&
                   llvm::any_of(llvm::drop_begin(A->Operands), IsNull));
         }));
}

/// The tree does not tell a pointer from a reference, which must not be null.
/// A struct may be copied with parts that are not set.
void Executor::noteHandedOn(Sym Value, Type Ty) {
  const bool IsEverywhere = Value.constant() && Now.Path.empty();
  if (Ty.Is != Type::Record && Ty.Is != Type::Void && !IsEverywhere &&
      mayBeUnset(Value, Ty.isPointer()))
    noteUndefined(Value);
}

static constexpr llvm::StringLiteral Reference = "reference";

/// A reference that enters or leaves a function is a promise that its object is
/// there, so a compiler may read that ahead of the test around the read.
Sym Executor::noteReference(Sym Address) {
  const Atom Base = Address.base();
  if (Side == Kernel && Now.IsReached && Base && Base->Is != Kind::Local)
    record(Effect::Check, {Address}).Operation = Reference;
  return Address;
}

/// Keeps the promises after which a read has further conditions.
void Executor::settleReferences() {
  auto ObjectAt = [](Sym Address) { return Address - Address.constantTerm(); };
  std::map<Sym, size_t> Conditions;
  for (Effect &E : llvm::reverse(Result.Effects))
    if (E.Is == Effect::Read) {
      size_t &Most = Conditions[ObjectAt(E.Address)];
      Most = std::max(Most, E.Path.size());
    } else if (E.Operation == Reference &&
               Conditions[ObjectAt(E.Operands[0])] > E.Path.size()) {
      E.Operation = "undefined";
    }
  llvm::erase_if(Result.Effects,
                 [](const Effect &E) { return E.Operation == Reference; });
}

} // namespace launchfix
