#include "Symbolic/Sums.h"
#include "IR/KnownFunctions.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace launchfix {

static RealStep stepOfLibrary(const Origin &From) {
  const Node &Call = *From.Source;
  llvm::StringRef Name = Call.Text;
  Name.consume_front("__");
  Name.consume_front("builtin_");
  static const llvm::Regex IsFinal("^h?fma|_r[nzud]$"),
      IsCopy("^(make_|[fh]?abs|operator[^-+*/]|nv_bfloat|half|complex|"
             "cuC(real|imag|onj))|2(half|bfloat|float|double)"),
      IsComplex("^cuC(mul|div|fma|abs)");
  const bool IsWide = !Call.Kids.empty() && Call[0].Is == Op::Pass &&
                      Call[0].Number >= int64_t(2 * sizeof(float));
  if (IsComplex.match(Name) || (IsWide && (Name.starts_with("operator*") ||
                                           Name.starts_with("operator/"))))
    return RealStep::Complex;
  if (Name.contains("_as_") || (Name == "operator+" && From.Inputs.size() == 1))
    return RealStep::Other;
  if (Role(Call.Number) != Role::Pure || Call.Ty.isInteger() ||
      IsFinal.match(Name))
    return RealStep::Final;
  if (IsCopy.match(Name))
    return RealStep::Other;
  if (Name == "operator-" && From.Inputs.size() == 1)
    return RealStep::Negation;
  return llvm::StringSwitch<RealStep>(Name)
      .StartsWith("operator+", RealStep::Sum)
      .StartsWith("hadd", RealStep::Sum)
      .StartsWith("cuCadd", RealStep::Sum)
      .StartsWith("operator-", RealStep::Difference)
      .StartsWith("hsub", RealStep::Difference)
      .StartsWith("cuCsub", RealStep::Difference)
      .StartsWith("operator*", RealStep::Product)
      .StartsWith("hmul", RealStep::Product)
      .StartsWith("hneg", RealStep::Negation)
      .Default(RealStep::Routine);
}

RealStep realStepOf(const Origin *From) {
  if (!From || From->Is != Origin::Computed || !From->Source)
    return RealStep::Other;
  if (From->Source->Is == Op::Library)
    return stepOfLibrary(*From);
  // Any other integer may hold the bits of a product.
  if ((From->Source->Is == Op::Convert && From->Source->Ty.isInteger()) ||
      From->Source->Ty.Is == Type::Bool)
    return RealStep::Final;
  if (!From->Source->Ty.isReal() || From->Inputs.size() != 2)
    return RealStep::Other;
  switch (From->Source->Is) {
  case Op::Add:
    return RealStep::Sum;
  case Op::Subtract:
    return From->Inputs[0] == 0 ? RealStep::Negation : RealStep::Difference;
  case Op::Multiply:
    return RealStep::Product;
  case Op::Divide:
    return RealStep::Routine;
  default:
    return RealStep::Other;
  }
}

namespace {

class AddendFinder {
public:
  AddendFinder(const Trace &Run, llvm::function_ref<bool(Sym)> MayBeNeutral)
      : Run(Run), MayBeNeutral(MayBeNeutral) {
    for (auto [Index, E] : llvm::enumerate(Run.Effects))
      if (E.Is == Effect::Write)
        Writes[withoutOffset(E)].push_back(Index);
  }

  std::vector<Addend> of(const Origin &Sum) {
    Found.clear();
    for (Sym Operand : Sum.Inputs) {
      Seen.clear();
      visit({Operand.atom()});
    }
    return Found;
  }

private:
  void visit(Addend Here) {
    if (!Here.Value || !Seen.insert(Here.Value).second)
      return;
    const Origin *From = Run.originOf(Here.Value);
    const RealStep Step = realStepOf(From);
    if (Step == RealStep::Product || Step == RealStep::Routine)
      Found.push_back(Here);
    if (Step != RealStep::Other && Step != RealStep::Negation)
      return visitPast(*From, Here);

    std::vector<Sym> Sources(Here.Value->Operands.begin(),
                             Here.Value->Operands.end());
    if (Here.Value->Is == Kind::Select) {
      Sources.erase(Sources.begin());
      Here.IsChosen = true;
    } else if (From && From->Is == Origin::Loaded) {
      Sources = writtenBefore(*From);
      Here.IsChosen |= Sources.size() > 1;
    } else if (From && From->Is != Origin::Exchanged) {
      Sources = From->Inputs;
      Here.IsChosen |= From->Is != Origin::Computed;
    }
    Here.IsNegated |= Step == RealStep::Negation;
    for (Sym Source : Sources)
      visit({Source.atom(), Here.IsChosen, Here.IsNegated});
  }

  /// Visits what is left in the place of a step that may vanish.
  void visitPast(const Origin &Step, const Addend &Here) {
    if (Step.Inputs.size() != 2 || Step.Source->Ty.isInteger() ||
        Step.Source->Ty.Is == Type::Bool)
      return;
    for (unsigned Side : {0, 1})
      if (MayBeNeutral(Step.Inputs[Side]))
        visit({Step.Inputs[1 - Side].atom(), true, Here.IsNegated});
  }

  /// The values that a load may find from the thread's own writes.
  std::vector<Sym> writtenBefore(const Origin &Load) {
    std::vector<Sym> Values;
    if (Load.EffectsBefore >= Run.Effects.size())
      return Values;
    const Effect &Read = Run.Effects[Load.EffectsBefore];
    for (size_t Index : Writes[withoutOffset(Read)]) {
      const Effect &Write = Run.Effects[Index];
      const int64_t Offset =
          (Read.Address - Write.Address).resolved().constantTerm();
      if (Index >= Load.EffectsBefore || Offset >= int64_t(Write.Ty.Size) ||
          -Offset >= int64_t(Read.Ty.Size))
        continue;
      if (Write.Path == Read.Path && Write.Ty.Size >= Read.Ty.Size)
        Values.clear();
      Values.push_back(Write.Ty.Size > Read.Ty.Size
                           ? part(Write.Operands[0], Offset, Read.Ty.Size)
                           : Write.Operands[0]);
    }
    return Values;
  }

  static Sym withoutOffset(const Effect &E) {
    const Sym Address = E.Address.resolved();
    return Address - Address.constantTerm();
  }

  const Trace &Run;
  llvm::function_ref<bool(Sym)> MayBeNeutral;
  /// By address less its constant, their indexes in Trace::Effects.
  std::map<Sym, std::vector<size_t>> Writes;
  llvm::SmallPtrSet<Atom, 8> Seen;
  std::vector<Addend> Found;
};

} // namespace

std::map<Atom, std::vector<Addend>>
findAddends(const Trace &Run, llvm::function_ref<bool(Sym)> MayBeNeutral) {
  AddendFinder Finder(Run, MayBeNeutral);
  std::map<Atom, std::vector<Addend>> Sums;
  for (const auto &[Value, From] : Run.Origins)
    if (llvm::is_contained({RealStep::Sum, RealStep::Difference},
                           realStepOf(&From)))
      if (std::vector<Addend> Found = Finder.of(From); !Found.empty())
        Sums[Value] = std::move(Found);
  return Sums;
}

} // namespace launchfix
