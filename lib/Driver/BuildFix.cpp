#include "Driver/BuildFix.h"
#include "Driver/Enqueues.h"
#include "Driver/RepairHazards.h"
#include "Emit/DescribeCall.h"
#include "Emit/PlaceCall.h"
#include "Legality/Conditions.h"
#include "Rules/Deliberate.h"
#include "Rules/Rules.h"
#include "Source/Tokens.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace launchfix {

const Judgement &FixBuilder::judgement(const Span &Place) {
  auto &[Seen, Result] = Judgements[Place];
  if (Seen != Code.launchAt(Place).size()) {
    if (Seen)
      Proposals.clear();
    Result = judge(Code, Place, Options, Sources);
    Seen = Code.launchAt(Place).size();
  }
  return Result;
}

OrRefusal<FixBuilder::Proposal> FixBuilder::propose(const Judgement &Launch,
                                                    Strategy Form,
                                                    const KernelEdit *Given) {
  const Span &Where = Launch.Result.Launch;
  if (!Launch.Gap.empty())
    return Refusal{Launch.Gap, Where};
  if (!Launch.IsComplete || Launch.Instances.empty())
    return Refusal{"not every instance of this launch could be analysed" +
                       (Launch.Problem.empty() ? "" : ": " + Launch.Problem),
                   Where};
  std::optional<Proposal> Agreed;
  for (const Instance &One : Launch.Instances) {
    OrRefusal<Proposal> Own = Given ? propose(Launch, One, Form, Given)
                                    : proposeOnce(Launch, One, Form);
    if (!Own)
      return inBuild(Own.refusal(), *One.Code);
    if (Agreed && Agreed->Call && Own->Call && !Launch.IsBuggy &&
        One.Code != &Code && !(Own->Kernel && Own->Kernel->needsNewShape()))
      equateCounts(*Agreed->Call, *Own->Call, One.site(), Sources);
    if (Agreed && (Own->Launch != Agreed->Launch ||
                   Own->Call.has_value() != Agreed->Call.has_value() ||
                   (Own->Call && !mergeCalls(*Agreed->Call, *Own->Call)) ||
                   Own->Kernel.has_value() != Agreed->Kernel.has_value() ||
                   (Own->Kernel && !Own->Kernel->hasTextOf(*Agreed->Kernel))))
      return inBuild(
          {One.Code->buildName().empty()
               ? "the instantiations or expansions of this launch "
                 "would need different fixes; write the launch out for each"
               : "this launch would need a different fix",
           Where},
          *One.Code);
    if (Own->Caveat)
      Own->Caveat = inBuild(*Own->Caveat, *One.Code);
    if (!Agreed)
      Agreed = *Own;
    else if (!Agreed->Caveat)
      Agreed->Caveat = Own->Caveat;
  }
  if (Agreed->Kernel && Agreed->Kernel->ExchangesAxes &&
      llvm::any_of(Agreed->Call->Options, [](const HelperCall::Option &Each) {
        return Each.Name == "instead_of";
      }))
    return Refusal{"the old shape would no longer suit the kernel; compute the "
                   "grid at the launch, from the arguments",
                   Where};
  if (Agreed->Call) {
    // Another build may make the launch the body of an `if`.
    WrittenLaunch Written = Code.launchAt(Launch.Result.Chevrons.atBegin());
    for (const Instance &One : Launch.Instances)
      if (One.Code != &Code)
        Written.push_back(One.Source);
    OrRefusal<PlacedCall> Sizes = placeCall(*Agreed->Call, Written, Styles);
    if (!Sizes)
      return Sizes.refusal();
    llvm::append_range(Agreed->Launch, Sizes->Edits);
    Agreed->Placed = *Sizes;
  }
  return *Agreed;
}

const OrRefusal<FixBuilder::Proposal> &
FixBuilder::proposeOnce(const Judgement &Launch, const Instance &One,
                        Strategy Form) {
  std::pair Key(One.Source, Form);
  if (!Proposals.count(Key))
    Proposals.emplace(Key, propose(Launch, One, Form, nullptr));
  return Proposals.at(Key);
}

void FixBuilder::prepare(llvm::ArrayRef<Span> Places) {
  auto IsCuda = [&](const Span &Place) {
    return !Code.launchAt(Place).front()->Site->OpenCl;
  };
  Builds.parseAhead(
      llvm::filter_to_vector(Places, IsCuda), [&](const Span &Place) {
        return bool(propose(judgement(Place), Strategy::Occupancy));
      });
}

OrRefusal<Judgement> FixBuilder::inAllBuilds(const Judgement &Launch) {
  const Span Place = Launch.Result.Chevrons.atBegin();
  OrRefusal<std::vector<Program *>> Programs = Builds.of(Place);
  if (!Programs)
    return Programs.refusal();
  Judgement All = Launch;
  All.Instances.clear();
  for (Program *Each : *Programs)
    for (const launchfix::Launch *L : WrittenLaunch(Each->launchAt(Place))) {
      if (L->Site->Problem.empty() && L->Values && Each->kernelOf(*L))
        All.Instances.emplace_back(*Each, *L);
      else if (!L->Site->IsUnused)
        return inBuild({"not every instance of this launch could be analysed",
                        All.Result.Launch},
                       *Each);
    }
  return All;
}

OrRefusal<FixBuilder::Proposal>
FixBuilder::proposeForAllBuilds(const Judgement &Launch, Strategy Form,
                                const KernelEdit *Given) {
  // No other build is parsed for a fix that fails in this one.
  OrRefusal<Proposal> Own = propose(Launch, Form, Given);
  if (!Own)
    return Own;
  OrRefusal<Judgement> All = inAllBuilds(Launch);
  if (!All)
    return All.refusal();
  return propose(*All, Form, Given);
}

/// Leaves a launch its shape, under a kernel that another launch edits.
OrRefusal<FixBuilder::Proposal>
FixBuilder::keepInStep(const Judgement &Launch, const KernelEdit &Given) {
  Refusal Differs{"the fix would change the kernel, and with it what this "
                  "other launch does; give that one a copy of the kernel",
                  Launch.Result.Launch};
  if (!Launch.IsComplete || Launch.Instances.empty() || Given.needsNewShape())
    return Differs;
  std::optional<std::vector<Edit>> Agreed;
  OrRefusal<Judgement> All = inAllBuilds(Launch);
  if (!All)
    return All.refusal();
  for (const Instance &One : All->Instances) {
    OrRefusal<std::vector<Edit>> Bounds =
        passBounds(One, Given.parameters(), Sources);
    if (!Given.preserves(One) || One.usesHelper())
      return inBuild(Differs, *One.Code);
    if (!Bounds)
      return Bounds.refusal();
    if (!Bounds->empty() && One.site().Frozen)
      return *One.site().Frozen;
    if (Agreed && *Agreed != *Bounds)
      return Differs;
    Agreed = *Bounds;
  }
  return Proposal{*Agreed};
}

void FixBuilder::add(const Span &Place, const Proposal &Each, BuiltFix &Built) {
  llvm::append_range(Built.Change.Edits, Each.Launch);
  const Span &Where = judgement(Place).Result.Launch;
  if (Each.Placed) {
    Built.Calls.push_back(*Each.Placed);
    // Another build may declare its sizes in a branch of its own.
    for (const Launch *L : Each.Placed->Written)
      Built.Units.push_back(L->In);
  }
  if (Each.Helper)
    Built.Change.HelperUses.push_back(Where);
  if (Each.Helper && !Each.KeepsBlock &&
      (!Each.Call || Each.Call->Is != HelperCall::Regroup))
    Built.Change.NewBlocks[Where] = *Each.Helper;
  if (Each.Compared)
    Built.Change.EditedKernels[Place] = *Each.Compared;
  if (Built.Change.isSafe() && Each.Caveat)
    std::tie(Built.Change.Caveat, Built.CaveatPlace) =
        std::tie(Each.Caveat->Message, Each.Caveat->Where);
  for (const Launch *L : Code.launchAt(Place))
    Built.Units.push_back(L->In);
}

/// Whether a launch with no finding would have one once its kernel is edited.
static bool turnsPoor(const Judgement &Launch, const KernelEdit &Change) {
  auto IsWanted = [&](const Finding &F) {
    return Launch.Asked.Enabled.count(F.Id) &&
           !Launch.Asked.Suppressed.count(F.Id);
  };
  return !Launch.IsBuggy &&
         llvm::any_of(Launch.Instances, [&](const Instance &One) {
           if (Change.needsNewShape() || !Change.preserves(One))
             return false;
           Resizing Later =
               resize(Change.under(One.believed()), Coverage::Same);
           return llvm::any_of(findSlowShapes(Later.Launch, Later.Shape),
                               IsWanted) &&
                  !whyDeliberate(Later.Launch, Later);
         });
}

/// No build was parsed for a macro that the old kernel does not name.
static Objection findMacroOverIndex(const KernelEdit &Change,
                                    const Function &Kernel, Program &Code) {
  for (const llvm::StringRef Word :
       {"threadIdx", "blockIdx", "blockDim", "gridDim", "x", "y", "z"})
    if (llvm::binary_search(Code.unitOf(Kernel).Macros, Word) &&
        !mentions(Code.sources().text(Kernel.Where), Word))
      for (const Edit &Each : Change.text())
        if (mentions(Each.Text, Word))
          return Refusal{"the kernel would gain '" + Word.str() +
                             "', which may be a macro; rename the macro",
                         Each.Range};
  return std::nullopt;
}

Objection FixBuilder::editKernel(const Span &Place, const KernelEdit &Change,
                                 BuiltFix &Built) {
  const Function &Kernel = *judgement(Place).Instances.front().Kernel;
  OrRefusal<Program::Uses> Uses = Code.usesOf(Kernel);
  if (!Uses)
    return Uses.refusal();
  if (Objection Clash = findMacroOverIndex(Change, Kernel, Code))
    return Clash;
  llvm::append_range(Built.Change.Edits, Change.text());
  Built.Units.push_back(&Code.unitOf(Kernel));

  std::string Parameters;
  for (const AddedParameter &Each : Change.parameters())
    Parameters += ", " + Each.TypeName + " " + Each.Name;
  for (const Declaration &Each : Uses->Declarations) {
    if (Parameters.empty())
      break;
    auto IsTaken = [&](const AddedParameter &Added) {
      return mentions(Sources.text(Each.parameters()), Added.Name);
    };
    if (!Each.NextParameter || Uses->IsOverloaded ||
        llvm::any_of(Change.parameters(), IsTaken))
      return Refusal{
          "the kernel needs a bound, and no parameter can be added here; give "
          "it the number of items, and test its index against that",
          Each.Name};
    Built.Change.Edits.push_back(
        {Each.NextParameter, Parameters.substr(Kernel.ParameterCount ? 0 : 2)});
  }

  Strategy Form = Change.isLoop()        ? Strategy::GridStride
                  : Change.ExchangesAxes ? Strategy::Exchange
                  : Change.PacksWarps    ? Strategy::Regroup
                                         : Strategy::Occupancy;
  // Looking for uses may have found more instances of this launch too.
  if (OrRefusal<Proposal> Own =
          proposeForAllBuilds(judgement(Place), Form, &Change);
      !Own)
    return Own.refusal();
  for (const Span &Other : Uses->Launches) {
    for (const AddedParameter &Each : Change.parameters())
      Built.Change.EditedKernels[Other].Bounds.push_back(Each.Dimension);
    Built.Change.EditedKernels[Other].ExchangesAxes = Change.ExchangesAxes;
    if (Other == Place || !enforces(Condition::LocalEdit))
      continue;
    const Judgement &Launch = judgement(Other);
    // A loop's counter could wrap under a grid that the helper did not size.
    bool MayResize =
        Launch.Asked.IsWanted && Code.isWanted(Other.File) &&
        (Launch.Result.State == Status::Reported || turnsPoor(Launch, Change) ||
         (Change.isLoop() && Launch.Result.State == Status::Ok &&
          Launch.Asked.Suppressed.empty()));
    OrRefusal<Proposal> Own =
        MayResize ? proposeForAllBuilds(Launch, Form, &Change) : Refusal{};
    bool IsMended =
        Own && (!Own->Caveat || Options.UnsafeFixes || !Built.Change.isSafe());
    if (!IsMended)
      Own = keepInStep(Launch, Change);
    if (!Own)
      return Own.refusal();
    add(Other, *Own, Built);
    (IsMended ? Built.Mended : Built.Adjusted).push_back(Other);
  }
  return std::nullopt;
}

/// The compiler ends a line there and an edit would not, so that it could take
/// code for the rest of a comment.
static Span findBareReturn(llvm::StringRef File, SourceFiles &Sources) {
  llvm::StringRef Text = Sources.text(File).rtrim();
  for (size_t At = 0; (At = Text.find('\r', At)) != Text.npos; ++At)
    if (Text[At + 1] != '\n' && Text[At + 1] != '\r')
      return {File, unsigned(At), unsigned(At)};
  return {};
}

OrRefusal<BuiltFix> FixBuilder::build(const Span &Place, Strategy Form) {
  OrRefusal<Proposal> Own = proposeForAllBuilds(judgement(Place), Form);
  if (!Own)
    return Own.refusal();
  BuiltFix Built;
  Built.Mended.push_back(Place);
  add(Place, *Own, Built);
  if (Own->Kernel)
    if (Objection Flaw = editKernel(Place, *Own->Kernel, Built))
      return *Flaw;
  if (judgement(Place).HasHazard && !Own->Kernel)
    Built.Adjusted = launchesOfEditedKernel(judgement(Place), Own->Launch);
  return checkEditable(std::move(Built));
}

OrRefusal<BuiltFix> FixBuilder::checkEditable(BuiltFix Built) {
  for (const Edit &Each : Built.Change.Edits) {
    if (!Options.MayEdit(Each.Range.File))
      return Refusal{"the fix would change this file, which is excluded or "
                     "outside the repository",
                     Each.Range};
    if (Span Odd = findBareReturn(Each.Range.File, Sources))
      return Refusal{"a line ends here in a carriage return alone; convert the "
                     "file's line ends to LF or CRLF",
                     Odd};
  }
  return Built;
}

OrRefusal<BuiltFix> FixBuilder::build(const Span &Place) {
  if (Code.launchAt(Place).front()->Site->OpenCl) {
    OrRefusal<Fix> Renamed = fixEnqueue(Code, judgement(Place));
    return Renamed ? checkEditable({*Renamed, {}, {Place}}) : Renamed.refusal();
  }
  // Each file that includes this one may give the launch another meaning.
  if (Objection Unread = Code.loadIncluders(Place.File))
    return *Unread;
  const Judgement &Launch = judgement(Place);
  if (Launch.IsBuggy &&
      llvm::none_of(Launch.Result.Findings,
                    [](const Finding &F) { return info(F.Id).IsBug; }))
    return Refusal{"the launch also has a bug whose rule is switched off; "
                   "switch that rule on to see it",
                   Launch.Result.Chevrons};
  if (Objection Unseen = Code.checkOtherFiles(Place))
    return *Unseen;
  if (Launch.has(Rule::UncoalescedIndex) && !Launch.IsBuggy)
    if (OrRefusal<BuiltFix> Exchanged = build(Place, Strategy::Exchange))
      return Exchanged;
  if (Launch.Asked.Form == Strategy::GridStride)
    if (OrRefusal<BuiltFix> Looped = build(Place, Strategy::GridStride))
      return Looped;
  if (!Launch.faultsOnlyBlock())
    return build(Place, Strategy::Occupancy);
  // A count serves the helper best, unless only that needs an edit of the
  // kernel.
  auto IsPlain = [&](Strategy Form) {
    const OrRefusal<Proposal> Own = propose(Launch, Form);
    return Own && !Own->Kernel && !Own->Caveat;
  };
  if (!IsPlain(Strategy::Occupancy) && IsPlain(Strategy::Regroup))
    if (OrRefusal<BuiltFix> Regrouped = build(Place, Strategy::Regroup))
      return Regrouped;
  OrRefusal<BuiltFix> Counted = build(Place, Strategy::Occupancy);
  if (Counted && Counted->Change.isSafe())
    return Counted;
  OrRefusal<BuiltFix> Regrouped = build(Place, Strategy::Regroup);
  // Of two refusals, the one that got past its proof says more.
  const bool CameNearer =
      !Counted && Launch.IsComplete && !Launch.Instances.empty() &&
      Launch.Instances.front().cooperates() &&
      !findRegrouping(Launch.Instances.front(), Sources).Flaw;
  return Regrouped || CameNearer ? Regrouped : Counted;
}

} // namespace launchfix
