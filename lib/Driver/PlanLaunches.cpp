#include "Driver/PlanLaunches.h"
#include "Driver/BuildFix.h"
#include "Driver/Enqueues.h"
#include "Driver/ShareShapes.h"
#include "Emit/DeadVariables.h"
#include "Emit/FormatFixes.h"
#include "Limits/Budget.h"
#include "Program/FlagUses.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace launchfix {
namespace {

class Planner {
public:
  Planner(Program &Code, const PlanOptions &Options, SourceFiles &Sources)
      : Code(Code), Options(Options), Sources(Sources), Styles(Sources),
        Builder(Code, Options, Styles) {}

  Plan run() {
    const std::vector<Span> Places = Code.wantedLaunches();
    auto NeedsFix = [&](const Span &Place) {
      const Judgement &Launch = Builder.judgement(Place);
      return Launch.Asked.IsWanted && Launch.Result.State == Status::Reported &&
             !MendedBy.count(Place);
    };
    Builder.prepare(llvm::filter_to_vector(Places, NeedsFix));
    // A fix that edits a kernel takes its other launches along, if they are
    // free.
    for (bool IsMinor : {false, true})
      for (const Span &Place : Places)
        if (NeedsFix(Place) && !Refusals.count(Place) &&
            (IsMinor || !Builder.judgement(Place).faultsOnlyBlock()))
          fix(Place);

    Plan Result;
    std::vector<size_t> Final = joinFixes(Result);
    layOut(Result.Fixes);
    for (const Span &Place : Places) {
      const Judgement &Launch = Builder.judgement(Place);
      if (!Launch.Asked.IsWanted)
        continue;
      Verdict &Each = Result.Verdicts.emplace_back(Launch.Result);
      if (Each.State != Status::Reported)
        continue;
      if (auto It = MendedBy.find(Place); It != MendedBy.end()) {
        Each.FixIndex = Final[It->second];
        if (const BuiltFix &Own = Built[It->second]; !Own.Change.isSafe())
          Each.Refused = {Own.Change.Caveat, Own.CaveatPlace};
      } else if (Launch.Doubt && !Launch.IsBuggy && !Launch.HasHazard) {
        Each.Findings.clear();
        Each.State = Status::Deliberate;
        Each.Reason = Launch.Doubt->Text;
        Each.IsJudged = Launch.Doubt->IsJudged;
      } else if (auto Why = Refusals.find(Place); Why != Refusals.end()) {
        Each.Refused = Why->second;
      } else {
        Each.Refused = {"its finding rests on a file that was read for another "
                        "launch; run launchfix again on the whole folder",
                        Each.Chevrons};
      }
    }
    for (Verdict &Each : Result.Verdicts)
      if (Code.launchAt(Each.Chevrons.atBegin()).front()->Site->OpenCl)
        reword(Code, Each);
    return Result;
  }

private:
  bool isApplied(const Fix &Change) const {
    return Change.isSafe() || Options.UnsafeFixes;
  }

  void fix(const Span &Place) {
    const Budget Fixing(Budget::Fixing, Place.File);
    OrRefusal<BuiltFix> New =
        Fixing.failure().empty()
            ? Builder.build(Place)
            : Refusal{Fixing.failure(), Builder.judgement(Place).Result.Launch};
    if (!New) {
      Refusals[Place] = New.refusal();
      return;
    }
    // Each fix was proved on the code as it is, so no two that are applied may
    // rest on the same launch.
    std::vector<Span> Touched = New->Mended;
    llvm::append_range(Touched, New->Adjusted);
    if (!isApplied(New->Change)) {
      MendedBy[Place] = Built.size();
    } else if (auto Taken = llvm::find_if(
                   Touched,
                   [&](const Span &Each) { return Claimed.count(Each); });
               Taken != Touched.end()) {
      Refusals[Place] = {"another fix changes the same kernel or its launch "
                         "here; run launchfix again once that is applied",
                         Builder.judgement(*Taken).Result.Launch};
      return;
    } else {
      Claimed.insert(Touched.begin(), Touched.end());
      for (const Span &Each : New->Mended)
        MendedBy[Each] = Built.size();
    }
    Built.push_back(std::move(*New));
  }

  std::vector<Removal> findRemovals() {
    std::set<const Unit *> Units;
    std::vector<const Fix *> Applied;
    for (const BuiltFix &Each : Built) {
      Units.insert(Each.Units.begin(), Each.Units.end());
      Applied.push_back(isApplied(Each.Change) ? &Each.Change : nullptr);
    }
    llvm::StringSet<> Mains;
    for (const Unit *In : Units)
      Mains.insert(In->MainFile);
    for (const Program *Other : Code.parsedVariants())
      for (const Unit *In : Other->units())
        if (Mains.contains(In->MainFile) &&
            !Other->NeverCompiled.contains(In->MainFile))
          Units.insert(In);
    auto IsIncluded = [&](llvm::StringRef File) {
      return Code.isIncluded(File);
    };
    Repository &Files = Code.wholeRepository();
    std::optional<FlagUses> Flags;
    auto IsInFlag = [&](llvm::StringRef File, llvm::StringRef Name) {
      if (!Flags)
        Flags.emplace(Files, Code.root());
      return Flags->reaches(File, Name);
    };
    return removeDeadVariables(llvm::to_vector(Units), Applied,
                               {IsIncluded, IsInFlag}, Sources);
  }

  /// Fixes that between them take the last use of a variable become one, which
  /// also removes it, and so do those that share a shape. Returns the new index
  /// of each.
  std::vector<size_t> joinFixes(Plan &Result) {
    std::vector<BuiltFix *> Applied;
    Applied.reserve(Built.size());
    for (BuiltFix &Each : Built)
      Applied.push_back(isApplied(Each.Change) ? &Each : nullptr);
    std::vector<Removal> Removals = shareShapes(Applied, Styles);
    llvm::append_range(Removals, findRemovals());
    llvm::IntEqClasses Groups(Built.size());
    for (const Removal &Each : Removals)
      for (size_t Needed : Each.After)
        Groups.join(Needed, *Each.After.begin());
    Groups.compress();

    Result.Fixes.resize(Groups.getNumClasses());
    std::vector<size_t> Final;
    for (auto [Index, Each] : llvm::enumerate(Built)) {
      Fix &Joined = Result.Fixes[Final.emplace_back(Groups[Index])];
      llvm::append_range(Joined.Edits, Each.Change.Edits);
      llvm::append_range(Joined.HelperUses, Each.Change.HelperUses);
      Joined.IsOpenCl = Each.Change.IsOpenCl;
      Joined.NewBlocks.merge(Each.Change.NewBlocks);
      Joined.EditedKernels.merge(Each.Change.EditedKernels);
      if (Joined.isSafe())
        Joined.Caveat = Each.Change.Caveat;
    }
    for (const Removal &Each : Removals)
      llvm::append_range(Result.Fixes[Final[*Each.After.begin()]].Edits,
                         Each.Edits);
    return Final;
  }

  /// A fix that is not applied may overlap others, so it is laid out alone.
  void layOut(std::vector<Fix> &Fixes) {
    std::set<const Unit *> Units;
    for (const BuiltFix &Each : Built)
      Units.insert(Each.Units.begin(), Each.Units.end());
    std::set<std::string> Names;
    for (const Unit *In : Units)
      Names.insert(In->Macros.begin(), In->Macros.end());
    const std::vector<std::string> Macros(Names.begin(), Names.end());
    std::vector<Fix *> Applied;
    for (Fix &Each : Fixes)
      if (isApplied(Each))
        Applied.push_back(&Each);
      else
        formatFixes(&Each, Macros, Styles);
    formatFixes(Applied, Macros, Styles);
  }

  Program &Code;
  const PlanOptions &Options;
  SourceFiles &Sources;
  FileStyles Styles;
  FixBuilder Builder;

  std::vector<BuiltFix> Built;
  std::map<Span, size_t> MendedBy;
  std::map<Span, Refusal> Refusals;
  std::set<Span> Claimed;
};

} // namespace

Plan planLaunches(Program &Code, const PlanOptions &Options,
                  SourceFiles &Sources) {
  return Planner(Code, Options, Sources).run();
}

} // namespace launchfix
