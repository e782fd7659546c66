#include "Symbolic/Trace.h"

namespace launchfix {

bool Effect::cooperates() const {
  if (!accessesMemory())
    return Is == Barrier || Is == Shuffle || Is == Collective;
  return IsShared;
}

const Origin *Trace::originOf(Atom A) const {
  auto It = Origins.find(A);
  return It == Origins.end() ? nullptr : &It->second;
}

bool Trace::isWithin(LoopId Inner, LoopId Outer) const {
  while (Inner != Outer && Inner != NoLoop)
    Inner = Loops[Inner].Parent;
  return Inner == Outer;
}

Atom Trace::findSource(Sym Value, llvm::function_ref<bool(Atom)> Test) const {
  std::vector<Sym> Pending{Value};
  std::set<Atom> Seen;
  while (!Pending.empty()) {
    Sym Next = Pending.back();
    Pending.pop_back();
    Atom Found = Next.find([&](Atom A) {
      if (const Origin *From = originOf(A); From && Seen.insert(A).second)
        llvm::append_range(Pending, From->Inputs);
      return Test(A);
    });
    if (Found)
      return Found;
  }
  return nullptr;
}

std::set<Atom> Trace::rootsOf(Sym Address, bool IsCast) const {
  Sym Likely = Address.rewrite([&](Atom A) -> std::optional<Sym> {
    const Origin *From = originOf(A);
    if (A->Is == Kind::Setting || A->Is == Kind::Likely)
      return (*A)[0];
    if (A->applies("load") && A->Operands.size() > 1)
      return apply("load", (*A)[0], A->IsPointer);
    return From ? From->Resembles : std::nullopt;
  });
  if (Likely != Address)
    return rootsOf(Likely, IsCast);

  std::set<Atom> Roots;
  for (const Term &T : Address.terms())
    for (Atom A : T.Factors) {
      // A pointer may have been an integer on its way.
      const Origin *From = originOf(A);
      if (!A->IsPointer && (!IsCast || !From || From->Is != Origin::Computed))
        continue;
      llvm::ArrayRef<Sym> Parents;
      if (A->Is == Kind::Select)
        Parents = llvm::ArrayRef(A->Operands).drop_front();
      else if (From && From->Is != Origin::Allocated)
        Parents = From->Inputs;
      if (A->IsPointer)
        Roots.insert(A);
      for (Sym Parent : Parents)
        Roots.merge(rootsOf(Parent, From && From->Is == Origin::Computed));
    }
  return Roots;
}

std::set<Atom> Trace::arraysOf(Sym Address) const {
  std::set<Atom> Roots, Seen;
  std::vector<Sym> Pending{Address};
  while (!Pending.empty()) {
    Sym Value = Pending.back();
    Pending.pop_back();
    // What is added to a pointer is only an offset.
    if (Atom Base = Value.base())
      Value = Base;
    for (const Term &T : Value.terms())
      for (Atom A : T.Factors) {
        if (A->isCondition() || !Seen.insert(A).second)
          continue;
        if (A->IsPointer)
          Roots.merge(rootsOf(A));
        const Origin *From = originOf(A);
        if (!From) {
          llvm::append_range(Pending, A->Operands);
        } else if (From->Is != Origin::Loaded) {
          llvm::append_range(Pending, From->Inputs);
        } else if (A->IsPointer) {
          for (const Effect &E : Effects)
            if (E.Is == Effect::Write && E.Ty.isPointer())
              Pending.push_back(E.Operands[0]);
        }
      }
  }
  return Roots;
}

const Effect *Trace::findCooperation() const {
  auto It =
      llvm::find_if(Effects, [](const Effect &E) { return E.cooperates(); });
  return It == Effects.end() ? nullptr : &*It;
}

bool Trace::reads(llvm::ArrayRef<Builtin> Variables, unsigned D) const {
  auto Reads = [&](Sym Value) {
    return findSource(Value, [&](Atom A) {
      return llvm::any_of(Variables,
                          [&](Builtin B) { return A == geometry(B, D); });
    });
  };
  return llvm::any_of(Effects, [&](const Effect &E) {
    return Reads(E.Address) || llvm::any_of(E.Operands, Reads);
  });
}

bool Trace::mayLeaveLoop(const Effect &E) const {
  for (LoopId Id = E.Loop; Id != NoLoop; Id = Loops[Id].Parent)
    if (Loops[Id].Exit)
      return true;
  return false;
}

} // namespace launchfix
