#include "Legality/ShownRange.h"
#include "Legality/Rounding.h"
#include "Symbolic/Dependents.h"

namespace launchfix {

static Refusal mayRoundOtherwise(const Span &Where) {
  return {"a floating-point value may round differently in its last bit once "
          "the compiler knows other limits of the index",
          Where};
}

/// Objects if a test may go from just one of the two kernels, and the kernel
/// has a sum that is sensitive to its branches.
static Objection
checkTests(const Instance &Old,
           llvm::function_ref<bool(const Effect &, Sym)> MayBeSettled) {
  const Trace &Run = *Old.Device;
  const auto First = llvm::find_if(Run.Effects, [&](const Effect &E) {
    if (E.Operation == "switch")
      return MayBeSettled(E, E.Operands[0]);
    return E.isControl() && E.Operands[0].find([&](Atom A) {
      return (A->Is == Kind::Less || A->Is == Kind::Equal) &&
             MayBeSettled(E, A);
    });
  });
  const Objection Sum = First == Run.Effects.end()
                            ? std::nullopt
                            : checkRoundingInNewLoops(Old, {0});
  return Sum ? Objection(mayRoundOtherwise(Sum->Where)) : std::nullopt;
}

/// Whether Test holds for one thread of the block that comes to E, and fails
/// for another.
static bool goesBothWays(const Instance &Old, const Effect &E, Sym Test) {
  const int64_t Length = known(Old.Block[0]).value_or(0);
  std::set<int64_t> Results;
  for (int64_t Thread = 0;
       Thread < std::min(Length, MaxThreads) && Results.size() < 2; ++Thread) {
    auto ValueOf = [&](Sym Value) {
      return known(
          Value.substitute({{geometry(Builtin::ThreadIdx, 0), Thread},
                            {geometry(Builtin::BlockDim, 0), Length}}));
    };
    if (const std::optional<int64_t> Result = ValueOf(Test);
        Result &&
        llvm::none_of(E.Path, [&](Sym Each) { return ValueOf(Each) == 0; }))
      Results.insert(*Result);
  }
  return isCondition(Test) && Results.size() == 2;
}

Objection checkRoundingInShownBlock(const Instance &Old) {
  const Trace &Run = *Old.Device;
  const Atom Thread = geometry(Builtin::ThreadIdx, 0),
             Length = geometry(Builtin::BlockDim, 0);
  const Dependents OfThread(Run, [&](Atom A) { return A == Thread; });
  const Dependents OfLength(Run, [&](Atom A) { return A == Length; });
  const Dependents OfInput(Run, [&](Atom A) {
    if (const Origin *From = Run.originOf(A))
      return From->Is == Origin::Loaded || From->Is == Origin::Exchanged;
    return A->Is == Kind::Parameter ||
           (A->Is == Kind::Geometry && A != Thread && A != Length);
  });

  for (const auto &[Value, From] : Run.Origins)
    if (From.Is == Origin::Computed && From.Source &&
        From.Source->Ty.isReal() && OfLength.contains(Value) &&
        !OfThread.contains(Value) && !OfInput.contains(Value))
      return mayRoundOtherwise(From.Where);
  return checkTests(Old, [&](const Effect &E, Sym Test) {
    return (OfThread.contains(Test) || OfLength.contains(Test)) &&
           !OfInput.contains(Test) && !goesBothWays(Old, E, Test);
  });
}

Objection checkRoundingOfWiderIndex(const Instance &Old) {
  return checkTests(Old, [](const Effect &, Sym Test) {
    const Atom Compared = Test.atom();
    return Compared &&
           llvm::any_of(Compared->Operands,
                        [](Sym Side) { return known(Side) >= INT32_MAX; }) &&
           Test.find([](Atom A) { return A->Is == Kind::Geometry; });
  });
}

} // namespace launchfix
