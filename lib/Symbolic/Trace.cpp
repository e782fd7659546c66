#include "Symbolic/Trace.h"
#include "IR/Tree.h"

namespace launchfix {

bool Effect::cooperates() const {
  if (!accessesMemory())
    return Is == Barrier || Is == Shuffle || Is == Collective;
  return IsShared;
}

bool Effect::isInSharedArray() const {
  const Atom Array = Address.base();
  return Array && Array->Is == launchfix::Kind::Global &&
         Space(Array->Number) == Space::Shared;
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

/// Names the root of the pointers that are cast from one integer, or picked
/// from the array that starts at some byte of one struct.
static constexpr llvm::StringLiteral MadeFrom = "made from";

static bool isCastOrElement(const Origin &From) {
  return From.Source && !From.Inputs.empty() &&
         (From.Source->Is == Op::Convert || From.Source->Is == Op::Load);
}

/// The roots of a pointer that is made from Value, which is no pointer.
static std::set<Atom> rootsMadeFrom(const Trace &Run, Sym Value, Sym Start) {
  std::set<Atom> Roots = Run.rootsOf(Value, /*IsCast=*/true);
  for (Atom With = atomOf(Value, Kind::With); With;
       With = atomOf((*With)[0], Kind::With))
    if ((*With)[1].constantTerm() >= Start.constantTerm())
      Roots.merge(Run.rootsOf((*With)[3]));
  if (!Roots.empty())
    return Roots;
  for (const Term &T : Value.resolved().terms())
    if (Atom Whole = Sym(T).atom(); Whole && Whole->Is != Kind::Geometry)
      Roots.insert(apply(MadeFrom, {Whole, Start}, /*IsPointer=*/true).atom());
  return Roots;
}

/// The load that Value is a copy of; else null.
static Atom loadOf(const Trace &Run, Sym Value) {
  const Origin *From = Run.originOf(Value.atom());
  const Atom Load = (From ? From->Resembles.value_or(Value) : Value).atom();
  return Load && Load->applies("load") && !Load->Operands.empty() ? Load
                                                                  : nullptr;
}

/// Value with one name for what may well be one pointer. In the address that it
/// is loaded from, so it is with what is computed twice.
static Sym likeliest(const Trace &Run, Sym Value, bool IsInAddress = false) {
  return Value.rewrite([&](Atom A) -> std::optional<Sym> {
    const Origin *From = Run.originOf(A);
    if (A->Is == Kind::Setting || A->Is == Kind::Likely)
      return (*A)[0];
    if (A->applies("load") && !A->Operands.empty())
      return apply("load", likeliest(Run, (*A)[0], true), A->IsPointer);
    const bool IsComputed = From && From->Is == Origin::Computed;
    // A part of a copy is that part of the original.
    llvm::ArrayRef<Sym> Place;
    if (A->Is == Kind::Part)
      Place = A->Operands;
    else if (IsComputed && isCastOrElement(*From))
      Place = From->Inputs;
    if (Atom Whole = Place.size() > 1 ? loadOf(Run, Place[0]) : nullptr)
      return apply("load", (*Whole)[0] + Place[1], A->IsPointer);
    if (IsInAddress && IsComputed && !From->Resembles && !From->Inputs.empty())
      return launchfix::apply("computed", From->Inputs, A->IsPointer);
    return From ? From->Resembles : std::nullopt;
  });
}

std::set<Atom> Trace::rootsOf(Sym Address, bool IsCast) const {
  const Sym Likely = likeliest(*this, Address);
  if (Likely != Address)
    return rootsOf(Likely, IsCast);

  std::set<Atom> Roots;
  for (const Term &T : Address.terms())
    for (Atom A : T.Factors) {
      // A pointer may have been an integer on its way.
      const Origin *From = originOf(A);
      const bool IsComputed = From && From->Is == Origin::Computed;
      const bool MayBeCast =
          IsComputed || (From && From->Is == Origin::Exchanged);
      if (!A->IsPointer && (!IsCast || !MayBeCast))
        continue;
      llvm::ArrayRef<Sym> Parents;
      if (A->Is == Kind::Select)
        Parents = llvm::ArrayRef(A->Operands).drop_front();
      else if (From && From->Is != Origin::Allocated)
        Parents = From->Inputs;
      if (A->IsPointer)
        Roots.insert(A);
      if (A->applies(MadeFrom)) {
        Roots.merge(rootsMadeFrom(*this, (*A)[0], (*A)[1]));
      } else if (A->IsPointer && IsComputed && isCastOrElement(*From)) {
        const int64_t Start =
            Parents.size() > 1 ? Parents[1].constantTerm() : 0;
        Roots.merge(rootsMadeFrom(*this, Parents.consume_front(), Start));
      }
      for (Sym Parent : Parents)
        Roots.merge(rootsOf(Parent, MayBeCast));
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
  // An element of an array in a struct may be any that the kernel names.
  for (Atom Root : std::vector(Roots.begin(), Roots.end()))
    if (Root->applies(MadeFrom))
      for (const Effect &E : Effects)
        if (Atom Named = E.Address.base();
            Named && Named->Is == Kind::Part && (*Named)[0] == (*Root)[0] &&
            (*Named)[1].constantTerm() >= (*Root)[1].constantTerm())
          Roots.insert(Named);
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
