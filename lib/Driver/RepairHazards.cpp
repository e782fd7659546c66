#include "Driver/RepairHazards.h"
#include "Driver/RepairBugs.h"
#include "Emit/LaunchNames.h"
#include "Emit/PlaceStatements.h"
#include "Rules/Amounts.h"
#include "Rules/Hazards.h"
#include "Rules/Thread.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {
namespace {

class Repairer {
public:
  Repairer(const Instance &One, FileStyles &Styles)
      : One(One), Site(One.site()), Styles(Styles), Sources(Styles.sources()),
        Own(One, *One.Source->Values, *One.Source->Host, Sources),
        Names(One, {}, Sources) {}

  Objection mend(const Hazard &Bug) {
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

  Repair Result;

private:
  Refusal byHand() const {
    return {"what was meant is not plain from the code; mend it by hand",
            Site.Chevrons};
  }

  Objection changes(const char *Caveat) {
    if (!Result.Caveat)
      Result.Caveat = Refusal{Caveat, Site.Chevrons};
    return std::nullopt;
  }

  /// A variable of the launch's function that has Value and is never assigned.
  const Variable *holderOf(Sym Value) const {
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

  Objection remakeGrid(const Hazard &Bug) {
    if (Bug.Dimension > 0 &&
        atomOf(Own.Launch.Grid[Bug.Dimension], Kind::Select))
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

  /// The uses of a kernel that may be edited for the sake of this launch.
  OrRefusal<Program::Uses> soleUse() {
    OrRefusal<Program::Uses> Uses = One.Code->usesOf(*One.Kernel);
    if (Uses && Uses->Launches.size() != 1)
      return Refusal{"the kernel has other launches, which the fix would "
                     "change too; mend it by hand",
                     One.Kernel->Where};
    return Uses;
  }

  /// The name of a parameter of the kernel that holds Count; else empty.
  std::string parameterFor(const Instance &Launch, Sym Count) const {
    for (auto [Value, Each] :
         llvm::zip(Launch.Arguments, One.Kernel->Variables))
      if (Value == Count && Each.Ty.isInteger() && !Each.IsWritten)
        return Each.Name;
    return "";
  }

  Objection addParameter(const Program::Uses &Uses, Type Ty,
                         const std::string &Name, const std::string &Argument) {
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

  /// For an axis that counts whole blocks, as a batch does.
  Objection capGrid(unsigned D) {
    const Span Grid = Site.Grid.Where;
    std::optional<Spelling> Blocks = Names.spell(geometry(Builtin::GridDim, D));
    if (roundedCount(Own.Launch, D) || !Blocks || !Grid || Site.IsInMacro ||
        llvm::any_of(Site.Arguments, std::mem_fn(&Argument::HasSideEffects)) ||
        Site.Grid.HasSideEffects || Site.Block.HasSideEffects ||
        Site.Shared.HasSideEffects || Site.Stream.HasSideEffects)
      return byHand();
    OrRefusal<Program::Uses> Uses = soleUse();
    if (!Uses)
      return Uses.refusal();
    std::string Count = parameterFor(One, One.Grid[D]);
    if (Count.empty())
      if (Objection Flaw = addParameter(
              *Uses, Type::integer(4, false),
              Count = std::string("blocks_") + "xyz"[D], Blocks->Text))
        return Flaw;
    OrRefusal<std::vector<Edit>> Loop = loopOverBlocks(One, D, Count, Styles);
    if (!Loop)
      return Loop.refusal();
    llvm::append_range(Result.Edits, *Loop);
    Result.Kernel.emplace().LoopsAlong = D;
    if (const char *Risk = riskOfEditing(One, Uses->Launches))
      changes(Risk);

    const std::string Limit = std::to_string(MaxGrid[D]);
    // A negative number in a dim3 looks large, and has to go on failing.
    const Spelling Tested =
        Blocks->Ty.isUnsigned() && Blocks->Ty.Size >= 4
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
    Result.Edits.push_back({Grid, "dim3(" + Old + ".x, " +
                                      (D == 1 ? Capped + ", " + Old + ".z"
                                              : Old + ".y, " + Capped) +
                                      ")"});
    return std::nullopt;
  }

  Objection addGuard() {
    const MaybeHazard Bug = checkUnguardedTail(Own);
    if (!Bug || !Bug->Lacks)
      return byHand();
    const Function &Kernel = *One.Kernel;
    if (const Effect *Tie = One.Device->findCooperation())
      return Refusal{"threads that left early would be missed here",
                     Tie->Where};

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
      if (First.current() == threadPosition(Bug->Dimension) &&
          !Each.IsWritten && !Each.Name.empty() && End != Tokens.end() &&
          *End == ";" &&
          llvm::none_of(One.Device->Effects, [&](const Effect &E) {
            return Kernel.Where.contains(E.Where) &&
                   E.Where.Begin < End->Offset;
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

  Objection optIn() {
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

  /// The size is plain where each thread writes to a slot of its own.
  Objection sizeShared() {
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
    std::optional<Spelling> Threads =
        Names.spell(geometry(Builtin::BlockDim, 0));
    if (Slots.size() != 1 || !Threads || !Site.Block.Where)
      return byHand();
    const std::string Bytes =
        Threads->operand() + " * " + std::to_string(*Slots.begin());
    Result.Edits.push_back(Site.Shared.Where
                               ? Edit{Site.Shared.Where, Bytes}
                               : Edit{Site.Block.Where.atEnd(), ", " + Bytes});
    return changes("each thread will have its slot in shared memory");
  }

  Objection passStream() {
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

  Objection widen() {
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

  /// A test that is false only where the size is not positive.
  std::optional<std::string> testOf(Sym Size) {
    const Sym Value = One.bind(Size);
    Facts Known;
    Known.assumeAtLeast(Value, 1);
    for (auto [Index, Count] : llvm::enumerate(One.Arguments)) {
      if (Index >= One.Kernel->ParameterCount || Count.constant() ||
          !One.Kernel->Variables[Index].Ty.isInteger() ||
          !Site.Arguments[Index].Ty.isInteger())
        continue;
      const Type Ty = Site.Arguments[Index].Ty;
      const Sym Present = Own.Launch.bind(parameter(Index, false));
      const llvm::StringRef Text = Sources.text(Site.Arguments[Index].Where);
      // Such a test would leave an empty launch, as of `n / 256` blocks.
      if (Text.empty() || !One.Source->Values->IsStable[Index] ||
          findExample(
              Own,
              conjunction(equal(Own.Launch.bind(Size), 0), less(0, Present)),
              Sizes::Empty))
        continue;
      const Spelling Passed{Text.str(), Ty, Site.Arguments[Index].IsPrimary};
      if (Ty.code() == One.Kernel->Variables[Index].Ty.code() &&
          Known.provesAtLeast(Count, 1))
        return Passed.operand() + " > 0";
      // In an unsigned size, a negative count may make blocks too.
      const Atom Wrapped = atomOf(Count, Kind::Wrapped);
      if (const Atom Bare = (Wrapped ? (*Wrapped)[0] : Count).atom();
          Bare && Ty.Size <= One.Kernel->Variables[Index].Ty.Size &&
          Value.substitute({{Bare, 0}}).resolved() == 0)
        return Passed.operand() + " != 0";
    }
    std::optional<Spelling> Text = Names.spell(Size);
    return Text ? std::optional(Text->operand() + " != 0") : std::nullopt;
  }

  Objection skipEmpty() {
    if (std::string Effect = Site.sideEffect();
        llvm::any_of(Site.Arguments, std::mem_fn(&Argument::HasSideEffects)) ||
        Site.Grid.HasSideEffects || Site.Block.HasSideEffects ||
        Site.Shared.HasSideEffects || Site.Stream.HasSideEffects)
      return Refusal{Effect + " may have a side effect, which must not be "
                              "skipped; compute it in a variable first",
                     Site.Where};
    // Elsewhere, a new `if` could take an `else` that is not its own.
    if (Site.Statement.Room != LaunchStatement::InBlock || Site.IsInMacro ||
        Site.Statement.IsInMacroArgument || !One.Kernel)
      return Refusal{"no test can be put around the launch here", Site.Where};
    for (auto [Passed, Taken] :
         llvm::zip(Site.Arguments, One.Kernel->Variables))
      if (!Passed.Where || Taken.Ty.Is == Type::Record)
        changes("an empty launch will no longer compute a default argument, "
                "or copy an object");
    std::vector<std::string> Tests;
    for (Builtin Variable : {Builtin::GridDim, Builtin::BlockDim})
      for (unsigned D : Dimensions) {
        const Sym Size = geometry(Variable, D);
        if (!findExample(Own, equal(Own.Launch.bind(Size), 0), Sizes::Empty))
          continue;
        std::optional<std::string> Test = testOf(Size);
        if (!Test || !Names.hoisted().empty())
          return byHand();
        if (!llvm::is_contained(Tests, *Test))
          Tests.push_back(*Test);
      }
    if (Tests.empty())
      return byHand();
    const Span Begin = Site.Statement.Where.atBegin();
    const Span Line = Sources.lineOf(Begin);
    const llvm::StringRef Before =
        Sources.text({Line.File, Line.Begin, Begin.Begin});
    const FileStyle &Style = Styles.of(Begin.File);
    Result.Edits.push_back(
        {Begin, "if (" + llvm::join(Tests, " && ") + ")" +
                    (Before.trim().empty()
                         ? (Style.Break + Before + Style.Indent).str()
                         : " ")});
    for (const Token &T :
         tokenize(Sources.text(Site.Statement.Where), Begin.Begin))
      if (T.StartsLine && !T.InDirective && T.Offset > Begin.Begin &&
          Before.trim().empty() &&
          !Site.Chevrons.contains({Begin.File, T.Offset, T.Offset}))
        Result.Edits.push_back(
            {Sources.lineOf({Begin.File, T.Offset, T.Offset}).atBegin(),
             Style.Indent});
    return std::nullopt;
  }

  const Instance &One;
  const LaunchSite &Site;
  FileStyles &Styles;
  SourceFiles &Sources;
  /// A fix is written in the launch's own function.
  Arrival Own;
  LaunchNames Names;
  bool HasNewParameter = false;
};

} // namespace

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
