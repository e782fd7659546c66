#include "Driver/RepairBugs.h"
#include "Driver/Repairer.h"
#include "Emit/PlaceStatements.h"
#include "Rules/Thread.h"

namespace launchfix {

Objection Repairer::mend(const Hazard &Bug) {
  switch (Bug.Id) {
  case Rule::CrossedAxes:
  case Rule::UncoveredWork:
    return remakeGrid(Bug);
  case Rule::UnguardedTail:
    return addGuard();
  case Rule::SharedSize:
    return Bug.Lacks ? optIn() : sizeShared();
  case Rule::DefaultStream:
    return passStream();
  case Rule::NarrowIndex:
    return widen();
  case Rule::GridLimit:
    return capGrid(Bug.Dimension);
  case Rule::EmptyGrid:
    return skipEmpty();
  default:
    return byHand();
  }
}

Refusal Repairer::byHand() const {
  return {"what was meant is not plain from the code; mend it by hand",
          Site.Chevrons};
}

Objection Repairer::changes(const char *Caveat) {
  if (!Result.Caveat)
    Result.Caveat = Refusal{Caveat, Site.Chevrons};
  return std::nullopt;
}

bool Repairer::hasSideEffects() const {
  return llvm::any_of(Site.Arguments, std::mem_fn(&Argument::HasSideEffects)) ||
         Site.Grid.HasSideEffects || Site.Block.HasSideEffects ||
         Site.Shared.HasSideEffects || Site.Stream.HasSideEffects;
}

const Variable *Repairer::holderOf(Sym Value) const {
  if (Own.Values.IsInCallee)
    return nullptr;
  const Function &Holder = *Own.Values.Stack.back();
  std::vector<int64_t> Indexes;
  if (auto It = Own.Host.Readings.find(Value.atom());
      It != Own.Host.Readings.end() && It->second->Is == Op::Load &&
      (*It->second)[0].Is == Op::Local &&
      Holder.Where.contains(It->second->Where))
    Indexes.push_back((*It->second)[0].Number);
  for (auto [Index, First] : Own.Host.FirstValues)
    if (First.believed() == Value)
      Indexes.push_back(Index);
  for (size_t Index : Indexes) {
    if (Index >= Holder.Variables.size())
      continue;
    unsigned Stores = Index < Holder.ParameterCount;
    forEachNode(Holder.Body,
                [&](const Node &N) { Stores += N.assigns(Index); });
    const Variable &Each = Holder.Variables[Index];
    if (Stores <= 1 && !Each.Name.empty() &&
        Each.Where.Begin < Site.Where.Begin)
      return &Each;
  }
  return nullptr;
}

Objection Repairer::remakeGrid(const Hazard &Bug) {
  if (Bug.Dimension > 0 && atomOf(Own.Launch.Grid[Bug.Dimension], Kind::Select))
    return Refusal{"the grid cannot grow along this axis, so the kernel "
                   "needs a stride loop",
                   One.Kernel->Where};
  std::optional<Edit> Grid =
      Site.Grid.HasSideEffects ? std::nullopt : roundUp(One, Sources);
  if (!Grid)
    return byHand();
  Result.Edits.push_back(*Grid);
  return changes("items that had no thread will be processed");
}

Objection Repairer::optIn() {
  if (Site.Statement.Room == LaunchStatement::Nowhere || !Site.Shared.Where ||
      Site.Shared.HasSideEffects || Site.Handle.empty() || Site.IsInMacro)
    return byHand();
  const std::string Call = "cudaFuncSetAttribute(" + Site.Handle +
                           ", cudaFuncAttributeMaxDynamicSharedMemorySize, " +
                           Sources.text(Site.Shared.Where).str() + ");";
  llvm::append_range(Result.Edits,
                     placeStatements(Call, Site.Statement, {}, Styles));
  return changes("the kernel will run where it failed to launch");
}

Objection Repairer::sizeShared() {
  const Atom InBlock = geometry(Builtin::ThreadIdx, 0);
  std::set<int64_t> Slots;
  for (const Effect &E : One.Device->Effects) {
    if (!E.IsShared || !E.writes() ||
        (E.Address.base() && !dynamicSharedOffset(E)))
      continue;
    const auto Linear =
        dynamicSharedOffset(E).value_or(0).current().linearIn(InBlock);
    const int64_t Slot = Linear ? known(Linear->first).value_or(0) : 0;
    const int64_t Within = Linear ? known(Linear->second).value_or(-1) : -1;
    if (Within < 0 || Within + int64_t(E.Ty.Size) > Slot)
      return Refusal{"how much shared memory this needs is not plain; write "
                     "the number of bytes between the chevrons by hand",
                     E.Where};
    Slots.insert(Slot);
  }
  std::optional<Spelling> Threads = Names.spell(geometry(Builtin::BlockDim, 0));
  if (Slots.size() != 1 || !Threads || !Site.Block.Where)
    return byHand();
  const std::string Bytes =
      Threads->operand() + " * " + std::to_string(*Slots.begin());
  Result.Edits.push_back(Site.Shared.Where
                             ? Edit{Site.Shared.Where, Bytes}
                             : Edit{Site.Block.Where.atEnd(), ", " + Bytes});
  return changes("each thread will have its slot in shared memory");
}

Objection Repairer::passStream() {
  const MaybeHazard Bug = checkDefaultStream(Own);
  const Variable *Stream = Bug ? holderOf(*Bug->Lacks) : nullptr;
  if (!Stream || !Site.Block.Where)
    return Refusal{"no variable is known to hold the stream here; write it "
                   "between the chevrons by hand",
                   Site.Chevrons};
  Result.Edits.push_back(
      Site.Stream.Where ? Edit{Site.Stream.Where, Stream->Name}
      : Site.Shared.Where
          ? Edit{Site.Shared.Where.atEnd(), ", " + Stream->Name}
          : Edit{Site.Block.Where.atEnd(), ", 0, " + Stream->Name});
  return changes("the kernel will no longer be ordered with other work on "
                 "the default stream");
}

OrRefusal<Repair> repairHazards(const Judgement &Launch, const Instance &One,
                                FileStyles &Styles) {
  Repairer Work(One, Styles);
  for (const Finding &Each : Launch.Result.Findings) {
    std::vector<Hazard> Found = findHazards(
        One.believed(), {Each.Id}, Launch.Asked.Selected, Styles.sources());
    if (Found.empty())
      return Refusal{"the instances of this launch would need different fixes",
                     One.site().Where};
    if (Objection Flaw = Work.mend(Found.front()))
      return *Flaw;
  }
  return Work.Result;
}

bool isOverLimit(const Judgement &Launch) {
  return (Launch.has(Rule::GridLimit) || Launch.has(Rule::BlockLimit)) &&
         llvm::all_of(Launch.Result.Findings, [](const Finding &F) {
           return info(F.Id).IsLimit && F.Id != Rule::NarrowIndex;
         });
}

Objection checkWithinLimits(const Judgement &Launch, const Resizing &New) {
  const Span &Kernel = New.Launch.Kernel->Where;
  if (!New.Predicates.empty() ||
      (Launch.has(Rule::BlockLimit) && New.Shape.keepsBlock()))
    return Refusal{"the launch might have to keep its present shape", Kernel};
  for (const ItemAxis &Along : New.Shape.axes())
    if (!Along.isResized() || (Launch.has(Rule::GridLimit) &&
                               Along.Dimension > 0 && !Along.strides()))
      return Refusal{std::string("the kernel cannot be made to loop along ") +
                         "xyz"[Along.Dimension],
                     Kernel};
  return std::nullopt;
}

std::vector<Span> launchesOfEditedKernel(const Judgement &Launch,
                                         llvm::ArrayRef<Edit> Edits) {
  const Instance &One = Launch.Instances.front();
  if (!One.Kernel || llvm::none_of(Edits, [&](const Edit &Each) {
        return One.Kernel->Where.contains(Each.Range);
      }))
    return {};
  OrRefusal<Program::Uses> Uses = One.Code->usesOf(*One.Kernel);
  return Uses ? Uses->Launches : std::vector<Span>();
}

} // namespace launchfix
