#include "IR/Unit.h"
#include "Source/Archive.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

MEMBERS(Type, A, B, C)
MEMBERS(Node, A, B, C, D, E, F, G)
MEMBERS(Field, A, B, C, D)
MEMBERS(Variable, A, B, C, D, E, F, G, H, I, J, K)
MEMBERS(Declaration, A, B)
MEMBERS(Function, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S)
MEMBERS(Argument, A, B, C, D, E, F, G, H, I, J, K, L)
MEMBERS(LaunchStatement, A, B, C, D, E, F, G, H)
MEMBERS(Provenance, A, B, C, D, E, F)
MEMBERS(Holder, A, B, C, D, E, F, G, H)
MEMBERS(Flow, A, B, C, D)
MEMBERS(FlowCall, A, B, C)
MEMBERS(ProgramBuild, A, B)
MEMBERS(Flows, A, B, C, D)
MEMBERS(Enqueue, A, B, C, D)
MEMBERS(LaunchSite, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, U,
        V, W, X)
MEMBERS(PlainDeclaration::Declarator, A, B, C, D, E, F)
MEMBERS(PlainDeclaration, A, B, C, D)
MEMBERS(SourceDigest, A, B, C)
MEMBERS(KernelAddress, A, B)
MEMBERS(OuterMacro, A, B, C)
MEMBERS(Inclusion, A, B)
MEMBERS(FixedSetting, A, B)
MEMBERS(Preprocessing, A, B, C, D, E, F)
MEMBERS(Constructions::GivenArgument, A, B, C, D)
MEMBERS(Constructions::StoredArgument, A, B, C)
MEMBERS(Constructions, A, B)
MEMBERS(OnDemand, A, B, C, D)
MEMBERS(LostUse, A, B, C)
MEMBERS(Unit, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P)

const Argument *LaunchSite::findSideEffect() const {
  std::vector<const Argument *> Pieces{&Grid, &Block, &Shared, &Stream};
  llvm::append_range(Pieces, llvm::make_pointer_range(Arguments));
  for (const Argument *Each : Pieces)
    if (Each->HasSideEffects)
      return Each;
  return nullptr;
}

std::string LaunchSite::sideEffect() const {
  const Argument *First = findSideEffect();
  return First ? "'" + First->Effect + "'" : "a part of the launch";
}

std::string serialize(const Unit &Facts) { return toBytes(Facts); }

std::optional<Unit> deserialize(llvm::StringRef Bytes) {
  return fromBytes<Unit>(Bytes);
}

} // namespace launchfix
