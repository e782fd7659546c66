#include "Builds/Reach.h"

namespace launchfix {

namespace {
/// Where a launch stands in the lowered code.
struct Lowered {
  const Function *Holder = nullptr;
  const Node *Launch = nullptr;
};
} // namespace

static Lowered find(const Launch &L) {
  Lowered Found;
  // Only a launch that a macro or an #include brings in needs the long search.
  for (bool IsAround : {true, false})
    for (const Function &F : L.In->Functions)
      if (!Found.Holder && F.Where.contains(L.Site->Where) == IsAround &&
          llvm::is_contained(L.In->Launchers, F.Key))
        forEachNode(F.Body, [&](const Node &N) {
          if (N.Is == Op::Launch &&
              (L.Values ? size_t(N.Number) == L.Values->Site
                        : &L.In->Sites[N.Number] == L.Site))
            Found = {&F, &N};
        });
  return Found;
}

void Reach::addKernel(Program &Code, const Function &Kernel) {
  for (const Function *F : Code.reachedFrom(Kernel)) {
    Functions.insert(F->Where);
    Units.insert(&Code.unitOf(*F));
  }
}

/// Whether Call is given the address of a variable that a proof trusts, as for
/// a reference to const.
static bool lendsVariable(const Node &Call, const Function &Caller) {
  return llvm::any_of(Call.Kids, [&](const Node &Argument) {
    const Node *Place = &Argument;
    while (Place->Is != Op::Load && !Place->Kids.empty())
      Place = &Place->Kids.front();
    if (Place->Is != Op::Local)
      return false;
    const Variable &Lent = Caller.Variables[Place->Number];
    return !Lent.isTemporary() && !Lent.Escapes && !Lent.IsConst;
  });
}

/// Whether F is a lambda that trusts a variable of the function around it.
static bool trustsCapture(const Function &F) {
  return llvm::any_of(F.Variables, [&](const Variable &Each) {
    return !Each.isTemporary() && !Each.IsConst && Each.Where &&
           !F.Where.contains(Each.Where);
  });
}

void Reach::addHostCallees(Program &Code, const Function &Caller,
                           const Span &Within, bool EntersGaps) {
  forEachNode(Caller.Body, [&](const Node &N) {
    if (N.Is != Op::Call ||
        (Caller.Where.contains(N.Where) && !Within.contains(N.Where.atBegin())))
      return;
    // The host's trace enters no function with a gap, but a fix may repeat or
    // drop a call that is in the launch, and a gap may write through a
    // reference.
    const Function &Callee = Code.declared(Code.unitOf(Caller), N.Text);
    const bool Enters = EntersGaps || lendsVariable(N, Caller);
    if (!Callee.HasBody || (Callee.Gap && !Enters) ||
        !Followed.emplace(&Callee, Enters).second)
      return;
    Functions.insert(Callee.Where);
    addHostCallees(Code, Callee, Callee.Where, Enters);
  });
}

void Reach::addLaunch(Program &Code, const Launch &L) {
  Units.insert(L.In);
  Pieces.insert(L.Site->Where);
  Shared.insert(L.Site->SharedThrough);
  if (const Function *Kernel = Code.kernelOf(L))
    addKernel(Code, *Kernel);
  auto [Holder, Launch] = find(L);
  if (!Holder)
    return;
  Pieces.insert(Launch->Where);
  addHostCallees(Code, *Holder, Launch->Where, /*EntersGaps=*/true);
  forEachNode(*Launch, [&, Holder = Holder](const Node &N) {
    if (N.Is == Op::Local)
      Statements.insert(Holder->Variables[N.Number].Where);
  });
}

void Reach::addHost(Program &Code, const Launch &L) {
  // The values of a launch in a wrapper come from the function that calls it.
  if (L.Values && L.Values->IsInCallee) {
    const Function *Caller = L.Values->Stack.front();
    Functions.insert(Caller->Where);
    if (trustsCapture(*Caller))
      Lambdas.insert(Caller->Where);
    addHostCallees(Code, *Caller, Caller->Where, /*EntersGaps=*/false);
  }
  auto [Holder, Launch] = find(L);
  if (!Holder)
    return;
  if (trustsCapture(*Holder))
    Lambdas.insert(Holder->Where);
  Span Before = Holder->Where;
  if (Before.contains(Launch->Where))
    Before.End = Launch->Where.End;
  // A loop or a label brings later code before it.
  const Span Whole = Holder->Where, Place = Launch->Where;
  forEachNode(Holder->Body, [&](const Node &N) {
    if (N.Is == Op::Arrive)
      Before.End = Whole.End;
    if (N.Is == Op::Loop && N.Where.contains(Place))
      Before.End = std::max(Before.End, N.Where.End);
  });
  Functions.insert(Before);
  addHostCallees(Code, *Holder, Before, /*EntersGaps=*/false);
}

void Reach::addTo(Slice &Text) const {
  for (const Span &Where : Functions)
    Text.addUpTo(Where);
  for (const Span &Where : Lambdas)
    Text.addFunctionAround(Where);
  for (const Span &Where : Pieces) {
    Text.addCode(Where);
    Text.addInstancesAt(Where);
    Text.addLocalsBefore(Where);
  }
  for (const Span &Where : Statements)
    Text.addStatementAt(Where);
  for (const std::string &Name : Shared)
    Text.addUsesOf(Name);
  Text.close();
}

} // namespace launchfix
