// The repairs that edit the kernel: a loop over blocks, a guard, wider indexes.

#include "Driver/Repairer.h"
#include "Legality/Rounding.h"
#include "Rules/Amounts.h"
#include "Source/Tokens.h"

namespace launchfix {

OrRefusal<Program::Uses> Repairer::soleUse() {
  OrRefusal<Program::Uses> Uses = One.Code->usesOf(*One.Kernel);
  if (Uses && Uses->Launches.size() != 1)
    return Refusal{"the kernel has other launches, which the fix would "
                   "change too; mend it by hand",
                   One.Kernel->Where};
  return Uses;
}

std::string Repairer::parameterFor(const Instance &Launch, Sym Count) const {
  for (auto [Value, Each] : llvm::zip(Launch.Arguments, One.Kernel->Variables))
    if (Value == Count && Each.Ty.isInteger() && !Each.IsWritten)
      return Each.Name;
  return "";
}

Objection Repairer::addParameter(const Program::Uses &Uses, Type Ty,
                                 const std::string &Name,
                                 const std::string &Argument) {
  if (!Site.NextArgument || Uses.IsOverloaded || HasNewParameter ||
      isTakenInKernel(One, Name, Sources))
    return Refusal{"the kernel needs the count, and it cannot be passed; "
                   "pass it by hand, and test the index against it",
                   Site.Where};
  for (const Declaration &Each : Uses.Declarations) {
    if (!Each.NextParameter || One.Kernel->ParameterCount == 0)
      return Refusal{"no parameter can be added here", Each.Name};
    Result.Edits.push_back(
        {Each.NextParameter, (", " + nameOfInteger(Ty) + " " + Name).str()});
  }
  Result.Edits.push_back({Site.NextArgument, ", " + Argument});
  HasNewParameter = true;
  return std::nullopt;
}

Objection Repairer::capGrid(unsigned D) {
  const Span Grid = Site.Grid.Where;
  std::optional<Spelling> Blocks = Names.spell(geometry(Builtin::GridDim, D));
  if (roundedCount(Own.Launch, D) || !Blocks || !Grid || Site.IsInMacro ||
      hasSideEffects())
    return byHand();
  OrRefusal<Program::Uses> Uses = soleUse();
  if (!Uses)
    return Uses.refusal();
  std::string Count = parameterFor(One, One.Grid[D]);
  if (Count.empty())
    if (Objection Flaw = addParameter(*Uses, Type::integer(4, false),
                                      Count = std::string("blocks_") + "xyz"[D],
                                      Blocks->Text))
      return Flaw;
  OrRefusal<std::vector<Edit>> Loop = loopOverBlocks(One, D, Count, Styles);
  if (!Loop)
    return Loop.refusal();
  llvm::append_range(Result.Edits, *Loop);
  Result.Kernel.emplace().LoopsAlong = D;
  if (const char *Risk = riskOfEditing(One, Uses->Launches))
    changes(Risk);
  if (!Result.Caveat)
    Result.Caveat = checkRoundingInNewLoops(One, D);

  const std::string Limit = std::to_string(MaxGrid[D]);
  // A negative number in a dim3 looks large, and has to go on failing.
  const Spelling Tested = Blocks->Ty.isUnsigned() && Blocks->Ty.Size >= 4
                              ? Blocks->as(Type::integer(Blocks->Ty.Size, true))
                              : *Blocks;
  const std::string Capped = Tested.operand() + " < " + Limit + " ? " +
                             Blocks->operand() + " : " + Limit;
  if (!Site.Grid.Components.empty() && Site.Grid.Components[D].Where) {
    // One macro may hold several of them.
    if (llvm::count_if(Site.Grid.Components, [&](const Argument &Each) {
          return Each.Where.overlaps(Site.Grid.Components[D].Where);
        }) > 1)
      return byHand();
    Result.Edits.push_back({Site.Grid.Components[D].Where, Capped});
    return std::nullopt;
  }
  if (Site.Grid.Ty.Is != Type::Record || !Site.Grid.IsPrimary ||
      Sources.text(Grid).starts_with("{"))
    return byHand();
  const std::string Old = Sources.text(Grid).str();
  Result.Edits.push_back(
      {Grid, "dim3(" + Old + ".x, " +
                 (D == 1 ? Capped + ", " + Old + ".z" : Old + ".y, " + Capped) +
                 ")"});
  return std::nullopt;
}

Objection Repairer::addGuard() {
  const MaybeHazard Bug = checkUnguardedTail(Own);
  if (!Bug || !Bug->Lacks)
    return byHand();
  const Function &Kernel = *One.Kernel;
  if (const Effect *Tie = One.Device->findCooperation())
    return Refusal{"threads that left early would be missed here", Tie->Where};

  // It follows the declaration of the index, or else opens the kernel.
  const std::string Axis(1, "xyz"[Bug->Dimension]);
  std::string Index =
      "blockIdx." + Axis + " * blockDim." + Axis + " + threadIdx." + Axis;
  std::vector<Token> Tokens =
      tokenize(Sources.text(Kernel.Body.Where), Kernel.Body.Where.Begin);
  if (!Kernel.Body.IsWritten || Tokens.size() < 3 || Tokens[0] != "{")
    return Refusal{"no guard can be added here", Kernel.Where};
  const Token *After = &Tokens[0];
  for (auto [Number, First] : One.Device->FirstValues) {
    const Variable &Each = Kernel.Variables[Number];
    const auto End = llvm::find_if(Tokens, [&](const Token &T) {
      return &T != &Tokens[0] &&
             (T == "{" || (T == ";" && T.Offset > Each.Where.Begin));
    });
    if (First.current() == threadPosition(Bug->Dimension) && !Each.IsWritten &&
        !Each.Name.empty() && End != Tokens.end() && *End == ";" &&
        llvm::none_of(One.Device->Effects, [&](const Effect &E) {
          return Kernel.Where.contains(E.Where) && E.Where.Begin < End->Offset;
        }))
      std::tie(Index, After) = std::pair(Each.Name, &*End);
  }
  OrRefusal<Program::Uses> Uses = soleUse();
  if (!Uses)
    return Uses.refusal();
  std::string Count = parameterFor(Own.Launch, *Bug->Lacks);
  if (Count.empty()) {
    const Variable *Holder = holderOf(*Bug->Lacks);
    if (!Holder || !Holder->Ty.isInteger())
      return Refusal{"no variable is known to hold the count here; pass it "
                     "to the kernel, and test the index against it",
                     Site.Where};
    Count = Holder->Name;
    if (Objection Flaw = addParameter(*Uses, Holder->Ty, Count, Count))
      return Flaw;
  }
  const Span Next{Kernel.Where.File, After[1].Offset, After[1].Offset};
  const Span Line = Sources.lineOf(Next);
  const std::string Guard = "if (" + Index + " >= " + Count + ") return;";
  Result.Edits.push_back(
      After[1].StartsLine
          ? Edit{Line.atBegin(), (indentationOf(Sources.text(Line)) + Guard +
                                  Sources.lineBreak(Next.File))
                                     .str()}
          : Edit{Next, Guard + " "});
  return changes("the threads past the count will do nothing, even if the "
                 "array is padded for them");
}

Objection Repairer::widen() {
  std::set<const Node *> Overflows;
  Arrivals Ways(One, Sources);
  for (Arrival *On : Ways.Exposed)
    Overflows.merge(findOverflows(*On));
  OrRefusal<Program::Uses> Uses = One.Code->usesOf(*One.Kernel);
  if (!Uses)
    return Uses.refusal();
  if (const char *Risk = riskOfEditing(One, Uses->Launches))
    changes(Risk);
  OrRefusal<Repair> Wide = widenIndexes(*One.Kernel, Overflows, Sources);
  if (!Wide)
    return Wide.refusal();
  llvm::append_range(Result.Edits, Wide->Edits);
  Result.Kernel = Result.Kernel.value_or(EditedKernel());
  Result.Kernel->Widens = true;
  if (!Result.Caveat)
    Result.Caveat = Wide->Caveat;
  return std::nullopt;
}

} // namespace launchfix
