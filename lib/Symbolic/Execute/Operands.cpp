// Operands, which may run in any order. They are run in one, and whatever could
// have come out otherwise in another is then forgotten.

#include "Symbolic/Execute/Executor.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace launchfix {

void Executor::noteTouch(Sym Address, Type Ty, bool Writes) {
  const Atom Object = Address.base();
  if (Side == Host || !Object || Object->Is != Kind::Local)
    return;
  checkUnmoved(Object);
  const auto Old = Now.Objects.find(Object);
  Touches.push_back({Object, (Address - Object).resolved().constant(),
                     int64_t(Ty.Size), Writes,
                     Old == Now.Objects.end() ? 0 : Old->second});
}

bool Executor::Touch::meets(const Touch &Other) const {
  return Object == Other.Object && (!Offset || !Other.Offset ||
                                    (*Offset < *Other.Offset + Other.Size &&
                                     *Other.Offset < *Offset + Size));
}

llvm::ArrayRef<Executor::Touch> Executor::touchesOf(const Operand &Of) const {
  return llvm::ArrayRef(Touches).slice(Of.Begin.Touches,
                                       Of.End.Touches - Of.Begin.Touches);
}

llvm::MutableArrayRef<Effect> Executor::effectsOf(const Operand &Of) {
  return llvm::MutableArrayRef(Result.Effects)
      .slice(Of.Begin.Effects, Of.End.Effects - Of.Begin.Effects);
}

static bool isBarrier(const Effect &E) {
  return E.Is == Effect::Barrier || E.Is == Effect::Collective;
}

/// Value with the same name for a loop's variable in each run of that loop.
static Sym inAnyRun(const Trace &Run, Sym Value) {
  return Value.rewrite([&](Atom A) -> std::optional<Sym> {
    const Origin *From = Run.originOf(A);
    if (!From || From->Is != Origin::LoopHead)
      return std::nullopt;
    return apply(
        "head",
        {Sym(int64_t(From->Where.Begin)), inAnyRun(Run, From->Inputs.front())},
        A->IsPointer);
  });
}

/// Where and when an operand waits or uses shared memory, whatever the data.
std::vector<Sym> Executor::patternOf(const Operand &Of) {
  std::vector<Sym> Steps;
  std::set<Atom> Clear;
  for (const Effect &E : effectsOf(Of))
    if (isBarrier(E) || (E.accessesMemory() && mayBeShared(E.Address, Clear))) {
      std::vector<Sym> Parts{int(E.Is), int64_t(E.Ty.Size), E.Address};
      llvm::append_range(Parts, E.Path);
      if (E.Is == Effect::Barrier)
        llvm::append_range(Parts, E.Operands);
      Steps.push_back(inAnyRun(Result, launchfix::apply(E.Operation, Parts)));
    }
  return Steps;
}

/// Proofs about shared memory rest on the order of its accesses and of the
/// barriers. Operands that use it alike, as in `sum(a) / sum(b)`, have that
/// order either way, though a reduction's values may then differ.
void Executor::checkSharedOrder(llvm::ArrayRef<Operand> Operands) {
  std::set<Atom> Clear;
  auto IsShared = [&](const Effect &E) {
    return E.accessesMemory() && mayBeShared(E.Address, Clear);
  };
  auto ArrayOf = [](const Effect &E) {
    const Atom Base = E.Address.base();
    return Base && Base->Is == Kind::Global ? Base : nullptr;
  };
  for (const Operand &Own : Operands)
    for (const Operand &Other : Operands) {
      if (&Own == &Other || effectsOf(Other).empty())
        continue;
      // Null stands for any array.
      std::set<Atom> Ordered;
      for (const Effect &E : effectsOf(Own))
        if (isBarrier(E) || (E.writes() && IsShared(E)))
          Ordered.insert(ArrayOf(E));
      auto Meets = [&](const Effect &E) {
        return IsShared(E) && (!ArrayOf(E) || Ordered.count(nullptr) ||
                               Ordered.count(ArrayOf(E)));
      };
      if (!Ordered.empty() && llvm::any_of(effectsOf(Other), Meets) &&
          (Side == OneThread || patternOf(Own) != patternOf(Other)))
        obstruct(
            "one operand uses shared memory and another writes it or waits "
            "at a barrier, in no known order; give each a statement");
    }
}

/// Marks each operand that uses a variable which another changes, and that
/// other. Returns one such variable; else null.
Atom Executor::findClashes(llvm::MutableArrayRef<Operand> Operands) const {
  Atom Shared = nullptr;
  for (Operand &Own : Operands)
    for (const Touch &Write : touchesOf(Own)) {
      if (!Write.Writes || !Now.Objects.count(Write.Object))
        continue;
      for (Operand &Other : Operands)
        if (&Other != &Own &&
            llvm::any_of(touchesOf(Other),
                         [&](const Touch &Use) { return Write.meets(Use); })) {
          Own.Clashes = Other.Clashes = true;
          Shared = Write.Object;
        }
    }
  return Shared;
}

/// The variable that Value points into; else 0.
static Sym variableAt(Sym Value) {
  const Atom Base = Value.base();
  return Base && Base->Is == Kind::Local ? Sym(Base) : 0;
}

/// Value with no address of a variable, which would count as escaped.
static Sym withoutVariables(Sym Value) {
  return Value.rewrite([](Atom A) {
    return A->Is == Kind::Local ? std::optional<Sym>(0) : std::nullopt;
  });
}

/// All that the operands did now depends on all that they could have seen. That
/// is enough only if they compute and read, and passed over no code. An address
/// stays within its variable, unless that came from a variable which they
/// change.
void Executor::forgetOrder(llvm::ArrayRef<Operand *> Clashing, Atom Shared) {

  std::vector<Sym> Inputs;
  llvm::SetVector<Atom> Changed;
  auto HeldBy = [&](Atom Object) {
    return Object->Text.empty() ? variableAt(content(Now, Object)) : 0;
  };
  bool IsPlain = true;
  for (const Operand *Each : Clashing) {
    Inputs.push_back(Each->Value - variableAt(Each->Value));
    IsPlain &= Each->Begin.Shortcuts == Each->End.Shortcuts;
    for (const Touch &Use : touchesOf(*Each)) {
      // What this order multiplies by 0, another may not.
      if (!Use.Writes)
        Inputs.push_back(withoutVariables(Use.Before));
      if (Use.Writes && Now.Objects.count(Use.Object)) {
        Inputs.insert(Inputs.end(), {Use.Before, content(Now, Use.Object) -
                                                     HeldBy(Use.Object)});
        Changed.insert(Use.Object);
      }
    }
    for (const Effect &E : effectsOf(*Each))
      IsPlain &= E.Is == Effect::Read || E.Is == Effect::Check || E.isControl();
  }
  if (!IsPlain)
    obstruct("one operand changes '" + Shared->Text.str() +
             "' and another uses it, in no known order");

  const Sym Any = opaque(std::move(Inputs), {});
  for (Operand *Each : Clashing) {
    for (Effect &E : effectsOf(*Each)) {
      E.Path.resize(std::min(E.Path.size(), Now.Path.size()));
      if (E.Is == Effect::Read)
        E.Address = opaque({E.Address, Any}, Type::pointer());
      for (Sym &Value : E.Operands)
        Value = opaque({Value, Any}, {});
    }
    const Sym Variable = variableAt(Each->Value);
    Each->Value =
        Variable + opaque({Any}, Variable == 0 ? Each->Source->Ty : Type());
  }
  for (Atom Object : Changed)
    if (const Sym Variable = HeldBy(Object); Variable != 0)
      Now.Objects[Object] = Variable + Any;
    else
      forget(Object, {Any});
}

Executor::Operand Executor::runOperand(const Node &N) {
  auto Mark = [&] {
    return Operand::Mark{Touches.size(), Result.Effects.size(), Shortcuts};
  };
  const Operand::Mark Begin = Mark();
  const Sym Value = evaluate(N);
  return {&N, Value, Begin, Mark()};
}

void Executor::settleOrder(llvm::MutableArrayRef<Operand> Operands) {
  if (Side != Host)
    checkSharedOrder(Operands);
  const Atom Shared = Now.IsReached ? findClashes(Operands) : nullptr;
  if (!Shared)
    return;
  llvm::SmallVector<Operand *, 4> Clashing;
  for (Operand &Each : Operands)
    if (Each.Clashes)
      Clashing.push_back(&Each);
  forgetOrder(Clashing, Shared);
}

std::pair<Sym, Sym> Executor::evaluateBoth(const Node &First,
                                           const Node &Second) {
  std::array Operands{runOperand(First), runOperand(Second)};
  settleOrder(Operands);
  return {Operands[0].Value, Operands[1].Value};
}

std::vector<Sym> Executor::evaluateKids(const Node &N) {
  llvm::SmallVector<Operand, 4> Operands;
  std::vector<size_t> Writers;
  for (auto [Index, Kid] : llvm::enumerate(N.Kids)) {
    const Sym Before = moment();
    Operands.push_back(runOperand(Kid));
    // A step leaves its value in a temporary, whose address goes nowhere.
    if (N.Is == Op::Block)
      Operands.back().Value = 0;
    if (moment() != Before)
      Writers.push_back(Index);
  }
  settleOrder(Operands);

  std::vector<Sym> Values;
  Values.reserve(Operands.size());
  for (auto [Index, Each] : llvm::enumerate(Operands)) {
    // On the host, another operand may have written what this one reads.
    const bool IsStale =
        N.Is != Op::Helper && Now.IsReached &&
        Writers.size() > size_t(llvm::is_contained(Writers, Index)) &&
        Each.Value.find([](Atom A) { return A->Is == Kind::Likely; });
    Values.push_back(IsStale ? likely(Each.Value, freshUnknown(), N[Index].Ty)
                             : Each.Value);
  }
  return Values;
}

} // namespace launchfix
