// Values are numbered twice: as they are, and with the turn left out. Two
// products that agree only in the second way may be equal in different turns.

#include "Symbolic/SharedProducts.h"
#include "IR/Unit.h"
#include "Symbolic/Dependents.h"
#include "Symbolic/Sums.h"
#include <numeric>

namespace launchfix {
namespace {

/// Stands for any integer that follows from a loop's counter.
Atom anyCount() { return globalIndex(0); }

bool isConstant(Sym Value) {
  return !Value.find([](Atom A) { return A->Operands.empty(); });
}

/// Gives values that are computed alike from like inputs one representative.
/// Signs are left out. So are the values of constants, since equal ones may be
/// spelled in many ways.
class Numbering {
public:
  Sym of(Sym Value) const { return Value.current().substitute(Chosen); }

  void add(Atom Value, const Origin &From, std::vector<Sym> Inputs) {
    const RealStep Step = realStepOf(&From);
    if (Step == RealStep::Negation) {
      Chosen[Value] = Inputs.back();
      return;
    }
    if (From.Is == Origin::Computed && From.Source->Ty.isReal()) {
      std::replace_if(Inputs.begin(), Inputs.end(), isConstant, Sym(1));
      if (llvm::all_of(Inputs, isConstant)) {
        Chosen[Value] = 1;
        return;
      }
    }
    if (Step == RealStep::Sum || Step == RealStep::Product)
      llvm::sort(Inputs);
    Key Made{Op::Load, "", std::move(Inputs)};
    if (From.Is == Origin::Computed)
      Made = {From.Source->Is, From.Source->Text, std::get<2>(Made)};
    Chosen[Value] = First.try_emplace(std::move(Made), Value).first->second;
  }

private:
  using Key = std::tuple<Op, llvm::StringRef, std::vector<Sym>>;
  std::map<Key, Atom> First;
  std::map<Atom, Sym> Chosen;
};

class Turns {
public:
  explicit Turns(const Trace &Run) {
    for (const Loop &L : Run.Loops)
      for (const LoopVariable &V : L.Variables)
        if (V.Ty.isInteger())
          Counters.insert(V.Head);
    for (const Effect &E : Run.Effects) {
      const Sym Address = E.Address.current();
      for (const Term &T : Address.terms())
        if (E.Is == Effect::Read && Address.base() && counts(Sym(T))) {
          int64_t &Stride = Strides[Address.base()];
          Stride = std::gcd(Stride, isPlain(T) ? T.Coefficient : 1);
        }
    }
  }

  bool counts(Sym Value) const {
    return Value.find([&](Atom A) { return Counters.count(A); });
  }

  /// Whether Value may be seen to be the same in two turns, as `i % 4` is.
  bool repeats(Sym Value) const {
    return Value.current().find([&](Atom A) {
      return !A->Operands.empty() && counts(A) &&
             !Sym(A).find([](Atom X) { return X->Is == Kind::Parameter; });
    });
  }

  /// What is left of Value whichever the turn.
  Sym withoutTurn(Sym Value) const {
    const Atom Base = Value.base();
    const auto Stride = Strides.find(Base);
    if (Stride == Strides.end())
      return counts(Value) ? Sym(anyCount()) : Value;
    const int64_t Bytes = Stride->second;
    if (Bytes == 1)
      return Base;
    Sym Rest = (Value.constantTerm() % Bytes + Bytes) % Bytes;
    for (const Term &T : Value.terms())
      if (!T.Factors.empty() && !counts(Sym(T)))
        Rest = Rest + Sym(T);
    return Rest;
  }

private:
  bool isPlain(const Term &T) const {
    return T.Factors.size() == 1 && Counters.count(T.Factors.front());
  }

  std::set<Atom> Counters;
  /// By array, what divides the distance between its reads in any two turns.
  std::map<Atom, int64_t> Strides;
};

/// The loads that each turn has to repeat, since the turn before wrote through
/// a pointer that may lead to the same place.
std::set<Atom> findRepeatedLoads(const Function &Kernel, const Trace &Run) {
  auto PlainArrayOf = [&](const Effect &E) {
    const Atom Array = E.Address.base();
    return Array && Array->Is == Kind::Parameter &&
                   Array->Number < Kernel.ParameterCount &&
                   !Kernel.Variables[Array->Number].IsRestrict
               ? Array
               : nullptr;
  };
  // The arrays that are written under each path of each loop.
  std::map<std::pair<LoopId, std::vector<Sym>>, std::set<Atom>> Written;
  for (const Effect &E : Run.Effects)
    if (E.Is == Effect::Write && PlainArrayOf(E))
      Written[{E.Loop, E.Path}].insert(PlainArrayOf(E));

  std::set<Atom> Loads;
  for (const Effect &E : Run.Effects)
    if (E.Is == Effect::Read && PlainArrayOf(E) &&
        llvm::any_of(Written[{E.Loop, E.Path}],
                     [&](Atom Array) { return Array != PlainArrayOf(E); }))
      Loads.insert(E.Result.atom());
  return Loads;
}

} // namespace

SharedProducts findSharedProducts(const Function &Kernel, const Trace &Run) {
  std::vector<Atom> Values;
  for (const auto &[Value, From] : Run.Origins)
    if (From.Is == Origin::Loaded ||
        (From.Is == Origin::Computed && From.Source))
      Values.push_back(Value);
  llvm::sort(Values, [](Atom A, Atom B) { return A->Age < B->Age; });

  const Turns Loops(Run);
  const std::set<Atom> Repeated = findRepeatedLoads(Kernel, Run);
  Numbering Exact, Loose;
  std::map<Sym, std::set<Sym>> Versions;
  for (Atom Value : Values) {
    const Origin &From = *Run.originOf(Value);
    std::vector<Sym> AsIs, InAnyTurn;
    for (Sym Input : From.Inputs) {
      AsIs.push_back(Exact.of(Input));
      InAnyTurn.push_back(Repeated.count(Value)
                              ? AsIs.back()
                              : Loops.withoutTurn(Loose.of(Input)));
    }
    Exact.add(Value, From, std::move(AsIs));
    Loose.add(Value, From, std::move(InAnyTurn));
    Versions[Loose.of(Value)].insert(Exact.of(Value));
  }

  auto TakesCounter = [&](bool Repeats) {
    return Dependents(Run, [&, Repeats](Atom A) {
      const Origin *From = Run.originOf(A);
      return From && From->Is != Origin::LoopHead &&
             llvm::any_of(From->Inputs, [&](Sym Input) {
               return Loops.counts(Input) && Loops.repeats(Input) == Repeats;
             });
    });
  };
  const Dependents Repeating = TakesCounter(true), Own = TakesCounter(false);
  SharedProducts Shared;
  for (Atom Value : Values) {
    if (Versions[Loose.of(Value)].size() > 1)
      Shared.WithOthers.insert(Value);
    if (Repeating.contains(Value) && !Own.contains(Value))
      Shared.WithThemselves.insert(Value);
  }
  return Shared;
}

} // namespace launchfix
