#include "Legality/Rounding.h"
#include "Symbolic/Dependents.h"
#include "Symbolic/Facts.h"
#include "Symbolic/ReadOnly.h"
#include "Symbolic/SharedProducts.h"
#include "Symbolic/Sums.h"
#include <deque>

namespace launchfix {
namespace {

/// Whether the compiler cannot know A, whatever it does to the loops.
bool isInput(const Trace &Run, Atom A) {
  const Origin *From = Run.originOf(A);
  if (From && From->Is == Origin::Loaded)
    return From->Inputs.empty() || !isReadOnly(Run, From->Inputs.front());
  return A->Is == Kind::Parameter || A->Is == Kind::Geometry ||
         (From && From->Is == Origin::Exchanged);
}

/// The values that a test such as `if (n != 64) return;` shows a loop.
std::map<Atom, Sym> constantsAt(const Trace &Run, LoopId Id) {
  std::map<Atom, Sym> Known;
  for (const Effect &E : Run.Effects)
    if (E.Is == Effect::Repeat && E.Loop == Id)
      for (Sym Fact : conjuncts(E.Path)) {
        const Atom Test = atomOf(Fact.current(), Kind::Equal);
        for (unsigned Side : {0, 1})
          if (Test && (*Test)[Side].atom() && (*Test)[1 - Side].constant())
            Known.emplace((*Test)[Side].atom(), (*Test)[1 - Side]);
        // A second test may close the range from below.
        if (const std::optional<Inequality> Cap = asInequality(Fact.current());
            Cap && atomOf(Cap->Smaller, Kind::Parameter) &&
            Cap->Larger.constant())
          Known.emplace(Cap->Smaller.atom(), Cap->Larger);
      }
  return Known;
}

/// The most turns that a loop takes, if the compiler can tell.
std::optional<int64_t> lengthOf(const Trace &Run, LoopId Id) {
  auto InFirstThread = [](Atom A) -> std::optional<Sym> {
    if (A->Is == Kind::Geometry && !Geometry::fromCode(A->Number).isSize())
      return 0;
    return std::nullopt;
  };
  const Loop &L = Run.Loops[Id];
  const std::optional<Inequality> Order = asInequality(L.Condition);
  for (const LoopVariable &V : L.Variables) {
    if (!Order || V.Head != L.Counter)
      continue;
    const Sym Gap =
        (Order->Larger - Order->Smaller).substitute({{V.Head, V.Start}});
    const std::map<Atom, Sym> Known = constantsAt(Run, Id);
    const std::optional<int64_t>
        Step = V.step().current().substitute(Known).constant(),
        Most =
            Gap.current().substitute(Known).rewrite(InFirstThread).constant();
    if (Most && Step && *Step != 0)
      return std::abs(*Most / *Step);
  }
  return std::nullopt;
}

bool mayUnroll(const Trace &Run, LoopId Id, const Dependents &Inputs) {
  // Unless a pragma asks, nvcc 13 unrolls some 10,000 turns of the least body.
  constexpr int64_t MostTurns = 1 << 14, MostOnRequest = 1 << 16;
  const Loop &L = Run.Loops[Id];
  if (const std::optional<int64_t> Length = lengthOf(Run, Id))
    return *Length <= (L.Source->Text.empty() ? MostTurns : MostOnRequest);
  // A `switch` makes its value a constant in each case.
  auto SwitchesOnEnd = [&](const Effect &E) {
    return E.Is == Effect::Branch && !Run.isWithin(E.Loop, Id) &&
           !isCondition(E.Operands[0]) && E.Operands[0].current().atom() &&
           L.Condition.current().mentions(E.Operands[0].current().atom());
  };
  return !Inputs.contains(L.Condition) ||
         llvm::any_of(Run.Effects, SwitchesOnEnd);
}

/// The loop that A is a variable of; else null.
const Loop *loopOf(const Trace &Run, Atom A) {
  const Origin *From = Run.originOf(A);
  return From && From->Is == Origin::LoopHead &&
                 size_t(From->Loop) < Run.Loops.size()
             ? &Run.Loops[From->Loop]
             : nullptr;
}

/// Whether A is an input, or a real number that a loop passes on.
bool isData(const Trace &Run, Atom A) {
  if (const Loop *L = loopOf(Run, A))
    return llvm::any_of(L->Variables, [&](const LoopVariable &V) {
      return V.Head == A && V.Ty.isReal();
    });
  return Run.originOf(A) && isInput(Run, A);
}

Dependents dependentsOfRoutines(const Trace &Run) {
  return {Run, [&Run](Atom A) {
            return realStepOf(Run.originOf(A)) == RealStep::Routine;
          }};
}

/// A difference is fused late, and only if no routine has been scheduled
/// between it and its product. Any edit may change that order.
bool mayBeOvertaken(const Trace &Run, const Addend &Each, const Origin &Sum,
                    const Dependents &OfRoutine) {
  auto IsRoutineNearby = [&](Atom A) {
    const Origin *From = Run.originOf(A);
    return realStepOf(From) == RealStep::Routine && From->Loop == Sum.Loop;
  };
  auto FollowsRoutine = [&](Sym Value) {
    return OfRoutine.contains(Value) && Run.findSource(Value, IsRoutineNearby);
  };
  return realStepOf(Run.originOf(Each.Value)) == RealStep::Product &&
         (Each.IsNegated || realStepOf(&Sum) == RealStep::Difference) &&
         llvm::count_if(Sum.Inputs, FollowsRoutine) >
             int(FollowsRoutine(Each.Value));
}

Refusal mayRoundOtherwise(const Span &Where) {
  return {"a floating-point value may round differently in its last bit once "
          "the kernel is edited",
          Where};
}

/// A loop that the edit adds, or gives another step.
struct ChangedLoop {
  ChangedLoop(const Trace &Run, LoopId Id, std::function<bool(Atom)> IsCounter)
      : Id(Id), Varying(Run, std::move(IsCounter)),
        OfData(Run, [this, &Run](Atom A) {
          return isData(Run, A) && Varying.contains(A);
        }) {}
  ChangedLoop(const ChangedLoop &) = delete;

  /// NoLoop for a new one.
  LoopId Id;
  /// What differs from turn to turn.
  Dependents Varying;
  /// What of that does not follow from the counter alone.
  Dependents OfData;
};

class RoundingCheck {
public:
  explicit RoundingCheck(const Instance &Old)
      : Kernel(*Old.Kernel), Run(*Old.Device) {}

  void addLoop(LoopId Id) {
    const Loop &L = Run.Loops[Id];
    Changed.emplace_back(Run, Id,
                         [this, &L](Atom A) { return loopOf(Run, A) == &L; });
    GainsLoop |= mayUnroll(Run, Id, Inputs);
  }

  void addLoopAlong(unsigned D) {
    Changed.emplace_back(Run, NoLoop, [D](Atom A) {
      return A == geometry(Builtin::BlockIdx, D) ||
             A == geometry(Builtin::ThreadIdx, D);
    });
    GainsLoop = true;
  }

  Objection run() {
    if (Changed.empty())
      return std::nullopt;
    survey();
    Objection First;
    for (const auto &[Value, From] : Run.Origins)
      if ((!First || From.Where < First->Where) && isInChangedLoop(From.Loop) &&
          (mayBeFolded(Value) || mayFuseOtherwise(Value)))
        First = mayRoundOtherwise(From.Where);
    return First;
  }

private:
  void survey() {
    // An inner loop near the limit of unrolling may fall on its other side.
    constexpr int64_t SurelyUnrolled = 16;
    for (LoopId Id = 0; size_t(Id) < Run.Loops.size(); ++Id)
      if (!isChanged(Id) && isInChangedLoop(Id) && mayUnroll(Run, Id, Inputs) &&
          lengthOf(Run, Id) > SurelyUnrolled)
        addLoop(Id);
    for (const Effect &E : Run.Effects)
      LooseBranches.push_back(LooseBranches.back() + isLoose(E));
    for (const auto &[Value, From] : Run.Origins)
      if (realStepOf(&From) == RealStep::Routine && Variable.contains(Value))
        Routines.insert(Value->Age);
    Shared = findSharedProducts(Kernel, Run);
    Sums = findAddends(Run, [&](Sym Value) { return mayBeNeutral(Value); });
    for (std::vector<Addend> &Addends : llvm::make_second_range(Sums)) {
      llvm::erase_if(Addends, [&](const Addend &Each) {
        // An operation on halves is inline PTX, which is not worked out.
        const Origin *From = Run.originOf(Each.Value);
        return !Variable.contains(Each.Value) && From->Source->Ty.isReal();
      });
      for (const Addend &Each : Addends)
        ++SumsFed[Each.Value];
    }
  }

  /// Whether Test holds of each changed loop around Place.
  bool inAllAround(LoopId Place,
                   llvm::function_ref<bool(const ChangedLoop &)> Test) const {
    return llvm::all_of(Changed, [&](const ChangedLoop &L) {
      return (L.Id != NoLoop && !Run.isWithin(Place, L.Id)) || Test(L);
    });
  }
  bool isInChangedLoop(LoopId Place) const {
    return !inAllAround(Place, [](const ChangedLoop &) { return false; });
  }
  bool isChanged(LoopId Id) const {
    return llvm::any_of(Changed, [&](const auto &L) { return L.Id == Id; });
  }
  bool varies(Sym Value) const {
    return llvm::any_of(
        Changed, [&](const auto &L) { return L.Varying.contains(Value); });
  }
  /// Whether Value follows from the counters, with none of an item's data.
  bool isCounted(Sym Value) const {
    return varies(Value) && llvm::none_of(Changed, [&](const auto &L) {
             return L.OfData.contains(Value);
           });
  }
  /// Whether the compiler may see that Value is 0 or 1 in some turn.
  bool mayBeNeutral(Sym Value) const {
    if (const Atom Choice = atomOf(Value, Kind::Select))
      if (isCounted((*Choice)[0]) || (GainsLoop && !varies((*Choice)[0])))
        return true;
    const Origin *From = Run.originOf(Value.atom());
    return isCounted(Value) && (realStepOf(From) == RealStep::Other ||
                                llvm::none_of(From->Inputs, [](Sym Each) {
                                  return atomOf(Each, Kind::Parameter);
                                }));
  }
  /// Whether Value can neither leave Place nor be known ahead.
  bool isAnchored(Sym Value, LoopId Place) const {
    return inAllAround(
        Place, [&](const ChangedLoop &L) { return L.OfData.contains(Value); });
  }
  /// Whether E is a branch that the compiler could remove from one of the two
  /// kernels alone.
  bool isLoose(const Effect &E) const {
    if (!E.isControl() || GainsLoop)
      return E.isControl();
    return isCounted(E.Operands[0]) &&
           (E.Is == Effect::Branch || !isChanged(E.Loop));
  }

  /// In an unrolled loop, the compiler works out exactly what follows from the
  /// counter alone, where the GPU fuses and approximates.
  bool mayBeFolded(Atom Value) const {
    const RealStep Step = realStepOf(Run.originOf(Value));
    if (!GainsLoop || (Step != RealStep::Routine && !Sums.count(Value)) ||
        !varies(Value))
      return false;
    return Run.findSource(Value, [&](Atom A) {
      const Origin *From = Run.originOf(A);
      return From && From->Is == Origin::Computed && From->Source &&
             From->Source->Ty.isReal() &&
             (Step == RealStep::Routine ||
              realStepOf(From) == RealStep::Product) &&
             varies(A) && !NeverKnown.contains(A);
    });
  }

  bool mayFuseOtherwise(Atom Sum) const {
    const Origin &From = *Run.originOf(Sum);
    if (realStepOf(&From) == RealStep::Complex)
      return varies(Sum) && !hasWholeItem(From);
    auto It = Sums.find(Sum);
    if (It == Sums.end())
      return false;
    // What comes from parameters alone is hoisted in one piece.
    const bool MovesWhole = !varies(Sum) && !Loaded.contains(Sum);
    return llvm::any_of(It->second, [&](const Addend &Each) {
      return Each.IsChosen || isParted(Each.Value, Sum) ||
             mayBeOvertaken(Run, Each, From, OfRoutine) ||
             isSharedByTurns(Each.Value, It->second.size() > 1) ||
             (!MovesWhole &&
              (It->second.size() == 1 ? mayComeApart(Each, From)
                                      : mayLoseToOther(Each, From)));
    });
  }

  /// Whether a branch that may come or go lies between a product and its sum.
  bool isParted(Atom Product, Atom Sum) const {
    auto BranchesBefore = [&](Atom A) {
      return LooseBranches[std::min(Run.originOf(A)->EffectsBefore,
                                    Run.Effects.size())];
    };
    const auto Next = Routines.upper_bound(Product->Age);
    return BranchesBefore(Product) != BranchesBefore(Sum) ||
           (Next != Routines.end() && *Next < Sum->Age &&
            realStepOf(Run.originOf(Product)) == RealStep::Product);
  }

  /// A loop with a constant step may be unrolled in part, whatever its length.
  bool isSharedByTurns(Atom Product, bool HasRival) const {
    return (Shared.WithOthers.count(Product) ||
            (HasRival && Shared.WithThemselves.count(Product))) &&
           llvm::any_of(Changed, [&](const ChangedLoop &L) {
             return L.Id != NoLoop && L.Varying.contains(Product);
           });
  }

  /// Of a sum's only product.
  bool mayComeApart(const Addend &Only, const Origin &Sum) const {
    const bool MayBeHoisted = !inAllAround(Sum.Loop, [&](const ChangedLoop &L) {
      return L.Varying.contains(Only.Value);
    });
    // A sum with 0 vanishes, and the product's other sums then lose theirs.
    const bool MayVanish = SumsFed.lookup(Only.Value) > 1 &&
                           hasCountedInput(Sum) &&
                           (GainsLoop || LooseBranches.back() > 0);
    // A difference is fused late, once a counter may have become a constant.
    const bool MayBeReduced = GainsLoop &&
                              realStepOf(&Sum) == RealStep::Difference &&
                              hasCountedInput(*Run.originOf(Only.Value));
    return ((GainsLoop || !Routines.empty()) && MayBeHoisted) || MayVanish ||
           MayBeReduced;
  }

  /// Of one of several products. Which is fused depends on where each is
  /// computed, and a factor of 0 or 1 in a peeled turn leaves none to fuse.
  bool mayLoseToOther(const Addend &One, const Origin &Sum) const {
    if (SumsFed.lookup(One.Value) > 1 || One.IsNegated)
      return true;
    // Loops that were there hoist what they did, and a plain sum is fused
    // before anything is scheduled.
    if (!GainsLoop && LooseBranches.back() == 0 && Routines.empty() &&
        Sum.Source->Is == Op::Add)
      return false;
    // The product of a finished loop's result may move to that loop's exits.
    auto HasEnded = [&](Sym Factor) {
      return loopOf(Run, Factor.atom()) &&
             !Run.isWithin(Sum.Loop, Run.originOf(Factor.atom())->Loop);
    };
    if (GainsLoop && llvm::any_of(Run.originOf(One.Value)->Inputs, HasEnded))
      return true;
    return !isAnchored(One.Value, Sum.Loop) ||
           hasCountedInput(*Run.originOf(One.Value));
  }

  /// Whether each product in a complex one has a factor from the item's data.
  bool hasWholeItem(const Origin &Product) const {
    auto IsItem = [&](Sym Factor) {
      const Origin *From = Run.originOf(Factor.atom());
      return From && isAnchored(Factor, Product.Loop) &&
             (From->Is == Origin::Loaded ||
              realStepOf(From) != RealStep::Other);
    };
    return llvm::any_of(Product.Inputs, IsItem) && !hasCountedInput(Product);
  }

  bool hasCountedInput(const Origin &From) const {
    return llvm::any_of(From.Inputs, [&](Sym Each) { return isCounted(Each); });
  }

  const Function &Kernel;
  const Trace &Run;
  const Dependents Inputs{Run, [this](Atom A) { return isInput(Run, A); }};
  const Dependents OfRoutine = dependentsOfRoutines(Run);
  const Dependents Loaded{Run, [this](Atom A) { return isData(Run, A); }};
  const Dependents Variable{
      Run, [this](Atom A) { return isInput(Run, A) || loopOf(Run, A); }};
  /// What is no constant even once short loops are unrolled.
  const Dependents NeverKnown{
      Run, [this](Atom A) {
        return loopOf(Run, A) ? !mayUnroll(Run, Run.originOf(A)->Loop, Inputs)
                              : isInput(Run, A);
      }};
  std::deque<ChangedLoop> Changed;
  /// Whether a loop is new, or may have been unrolled away until now.
  bool GainsLoop = false;

  /// For each effect, the number of loose branches before it.
  std::vector<unsigned> LooseBranches{0};
  /// The ages of the values that routines give.
  std::set<unsigned> Routines;
  std::map<Atom, std::vector<Addend>> Sums;
  llvm::DenseMap<Atom, unsigned> SumsFed;
  SharedProducts Shared;
};

} // namespace

Objection checkRoundingOfNewSteps(const Instance &Old, const Mapping &Shape) {
  RoundingCheck Check(Old);
  for (auto [Id, L] : llvm::enumerate(Old.Device->Loops)) {
    auto HasFixedStep = [Counter = L.Counter](const LoopVariable &V) {
      return (!Counter || V.Head == Counter) && V.step().current().constant();
    };
    if (Shape.Loops.count(Id) && llvm::any_of(L.Variables, HasFixedStep))
      Check.addLoop(Id);
  }
  return Check.run();
}

Objection checkRoundingBehindNewGuard(const Instance &Old) {
  const Trace &Run = *Old.Device;
  const Dependents OfRoutine = dependentsOfRoutines(Run);
  Objection First;
  for (const auto &[Sum, Addends] :
       findAddends(Run, [](Sym) { return false; })) {
    const Origin &From = *Run.originOf(Sum);
    for (const Addend &Each : Addends)
      if ((!First || From.Where < First->Where) &&
          ((Each.IsChosen && Addends.size() > 1) || Each.IsNegated ||
           mayBeOvertaken(Run, Each, From, OfRoutine)))
        First = mayRoundOtherwise(From.Where);
  }
  return First;
}

Objection checkRoundingInNewLoops(const Instance &Old,
                                  llvm::ArrayRef<unsigned> Dimensions) {
  RoundingCheck Check(Old);
  for (unsigned D : Dimensions)
    Check.addLoopAlong(D);
  return Check.run();
}

} // namespace launchfix
