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

bool Trace::isInvariant(Sym Value, LoopId Id) const {
  return !Value.find([&](Atom A) {
    const Origin *From = originOf(A);
    return From && isWithin(From->Loop, Id);
  });
}

/// The first source of any of Pending that passes Test. Values share most of
/// their atoms, so each is visited once.
static Atom findSourceOfAny(const Trace &Run, std::vector<Sym> Pending,
                            llvm::function_ref<bool(Atom)> Test) {
  llvm::SmallPtrSet<Atom, 16> Seen;
  auto Follow = [&](Atom A) {
    if (const Origin *From = Run.originOf(A))
      llvm::append_range(Pending, From->Inputs);
    return Test(A);
  };
  while (!Pending.empty()) {
    Sym Next = Pending.back();
    Pending.pop_back();
    if (Atom Found = Next.find(Follow, Seen))
      return Found;
  }
  return nullptr;
}

Atom Trace::findSource(Sym Value, llvm::function_ref<bool(Atom)> Test) const {
  return findSourceOfAny(*this, {Value}, Test);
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
  std::vector<Sym> Values;
  for (const Effect &E : Effects) {
    Values.push_back(E.Address);
    llvm::append_range(Values, E.Operands);
  }
  llvm::SmallVector<Atom> Wanted;
  for (Builtin B : Variables)
    Wanted.push_back(geometry(B, D));
  return findSourceOfAny(*this, std::move(Values),
                         [&](Atom A) { return llvm::is_contained(Wanted, A); });
}

bool Trace::mayLeaveLoop(const Effect &E) const {
  for (LoopId Id = E.Loop; Id != NoLoop; Id = Loops[Id].Parent)
    if (Loops[Id].Exit)
      return true;
  return false;
}

} // namespace launchfix
