#include "Legality/Folding.h"
#include "IR/KnownFunctions.h"
#include "Symbolic/Dependents.h"
#include "Symbolic/Facts.h"
#include "Symbolic/ReadOnly.h"

namespace launchfix {

static bool isLong(const Loop &L) {
  // Unless a pragma asks, nvcc 13 unrolls under 256 turns of the least body.
  const int64_t MaxUnrolled = L.Source->Text.empty() ? 1024 : 1 << 16;
  return llvm::any_of(L.Variables, [&](const LoopVariable &V) {
    const std::optional<Inequality> Order = asInequality(L.Condition);
    if (!Order || V.Head != L.Counter)
      return false;
    const Sym Gap =
        (Order->Larger - Order->Smaller).substitute({{V.Head, V.Start}});
    const int64_t Step = V.step().resolved().constant().value_or(0);
    return Step != 0 &&
           std::abs(Gap.resolved().constant().value_or(0) / Step) > MaxUnrolled;
  });
}

Objection findFolding(const Trace &Serial, const Mapping &Shape) {
  auto IsInput = [&](Atom A) {
    const Origin *From = Serial.originOf(A);
    if (From && From->Is == Origin::Loaded)
      return From->Inputs.empty() || !isReadOnly(Serial, From->Inputs.front());
    return A->Is == Kind::Parameter || A->Is == Kind::Geometry ||
           (From && From->Is == Origin::Exchanged);
  };
  std::set<Atom> Rolled, Spread;
  const Dependents Given(Serial, IsInput);
  for (auto [Id, L] : llvm::enumerate(Serial.Loops))
    for (const LoopVariable &V : L.Variables)
      if (Given.contains(L.Condition) || isLong(L))
        Rolled.insert(V.Head);
      else if (Shape.Loops.count(Id))
        Spread.insert(V.Head);
  const Dependents Counted(Serial, [&](Atom A) { return Spread.count(A); }),
      Late(Serial, [&](Atom A) { return IsInput(A) || Rolled.count(A); });

  // Whether the compiler could work out a step of that kind which feeds Value.
  auto IsFolded = [&](Sym Value, llvm::function_ref<bool(Op)> IsKind) {
    return Serial.findSource(Value, [&](Atom A) {
      const Origin *From = Serial.originOf(A);
      return From && From->Is == Origin::Computed && From->Source &&
             From->Source->Ty.isReal() && IsKind(From->Source->Is) &&
             Counted.contains(A) && !Late.contains(A);
    });
  };
  Objection First;
  for (const auto &[Value, From] : Serial.Origins) {
    if (From.Is != Origin::Computed || !From.Source || !Counted.contains(Value))
      continue;
    const Node &Step = *From.Source;
    const bool IsSum = Step.Is == Op::Add || Step.Is == Op::Subtract;
    const bool MayRound =
        Step.Is == Op::Library
            ? Role(Step.Number) == Role::Pure && !Step.Text.starts_with("make_")
            : Step.Ty.isReal() && (IsSum || Step.Is == Op::Divide);
    if (MayRound && (!First || From.Where < First->Where) &&
        IsFolded(Value, [&](Op Is) { return !IsSum || Is == Op::Multiply; }))
      First = {"floating-point values that the compiler could work out may "
               "round differently",
               From.Where};
  }
  return First;
}

} // namespace launchfix
