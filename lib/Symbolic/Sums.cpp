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
  // Conversions, single instructions, and whatever has a rounding mode.
  static const llvm::Regex NeverFused(
      "^(make_|h?fma|[fh]?abs|operator[^-+*/])|_r[nzud]$|_as_|"
      "2(half|bfloat|float|double)|^(nv_bfloat|half)");
  if (Role(Call.Number) != Role::Pure || Call.Ty.isInteger() ||
      NeverFused.match(Name))
    return RealStep::Other;
  if (Name == "operator-" && From.Inputs.size() == 1)
    return RealStep::Negation;
  return llvm::StringSwitch<RealStep>(Name)
      .Cases({"operator+", "operator+=", "hadd", "hadd2"}, RealStep::Sum)
      .Cases({"operator-", "operator-=", "hsub", "hsub2"}, RealStep::Difference)
      .Cases({"operator*", "operator*=", "hmul", "hmul2"}, RealStep::Product)
      .Cases({"hneg", "hneg2"}, RealStep::Negation)
      .Default(RealStep::Routine);
}

RealStep realStepOf(const Origin *From) {
  if (!From || From->Is != Origin::Computed || !From->Source)
    return RealStep::Other;
  if (From->Source->Is == Op::Library)
    return stepOfLibrary(*From);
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
  explicit AddendFinder(const Trace &Run) : Run(Run) {
    for (auto [Index, E] : llvm::enumerate(Run.Effects))
      if (E.Is == Effect::Write)
        Writes[E.Address.resolved()].push_back(Index);
  }

  std::vector<Addend> of(const Origin &Sum) {
    Found.clear();
    for (Sym Operand : Sum.Inputs) {
      Seen.clear();
      visit({Operand.atom(), false, realStepOf(&Sum) == RealStep::Difference});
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
      return Found.push_back(Here);

    std::vector<Sym> Sources;
    if (Here.Value->Is == Kind::Select) {
      Sources = {(*Here.Value)[1], (*Here.Value)[2]};
      Here.IsChosen = true;
    } else if (Step == RealStep::Negation) {
      Sources = {From->Inputs.back()};
      Here.InvolvesMinus = true;
    } else if (From &&
               (From->Is == Origin::Merged || From->Is == Origin::LoopHead)) {
      Sources = From->Inputs;
      Here.IsChosen = true;
    } else if (From && From->Is == Origin::Loaded && !From->Inputs.empty() &&
               From->EffectsBefore < Run.Effects.size()) {
      for (size_t Index : Writes[From->Inputs.front().resolved()])
        if (Index < From->EffectsBefore) {
          const Effect &Write = Run.Effects[Index];
          if (Write.Path == Run.Effects[From->EffectsBefore].Path)
            Sources.clear();
          llvm::append_range(Sources, Write.Operands);
        }
      Here.IsChosen |= Sources.size() > 1;
    }
    for (Sym Source : Sources)
      visit({Source.atom(), Here.IsChosen, Here.InvolvesMinus});
  }

  const Trace &Run;
  /// By address, their indexes in Trace::Effects.
  std::map<Sym, std::vector<size_t>> Writes;
  llvm::SmallPtrSet<Atom, 8> Seen;
  std::vector<Addend> Found;
};

} // namespace

std::map<Atom, std::vector<Addend>> findAddends(const Trace &Run) {
  AddendFinder Finder(Run);
  std::map<Atom, std::vector<Addend>> Sums;
  for (const auto &[Value, From] : Run.Origins)
    if (llvm::is_contained({RealStep::Sum, RealStep::Difference},
                           realStepOf(&From)))
      if (std::vector<Addend> Found = Finder.of(From); !Found.empty())
        Sums[Value] = std::move(Found);
  return Sums;
}

} // namespace launchfix
