#include "Driver/Verify.h"
#include "Builds/OtherBuilds.h"
#include "Driver/CompareHosts.h"
#include "Driver/NewDiagnostics.h"
#include "Legality/Conditions.h"
#include "Legality/Exchanged.h"
#include "Legality/LocalSize.h"
#include "Legality/SameWork.h"
#include "Legality/SizedLaunch.h"
#include "Limits/Budget.h"
#include "Program/FlagUses.h"
#include "Program/LoadProgram.h"
#include "Program/OpenCl/KernelFinder.h"
#include "Project/OpenClNames.h"
#include "Rules/Hazards.h"
#include "Runtime/Helper.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include <climits>

namespace launchfix {

namespace {

using Failures = std::map<size_t, Refusal>;

/// One build of the files, before and after some fixes.
class Trial {
public:
  /// Unfixed has the text of Old, and logs warnings as New does.
  Trial(llvm::ArrayRef<FileChange> Changes, Program &Old, Program &Unfixed,
        Program &New, SourceFiles &Sources, SourceFiles &Patched)
      : Old(Old), Unfixed(Unfixed), New(New), Sources(Sources),
        Patched(Patched) {
    for (const FileChange &Each : Changes)
      if (!Each.IsHelper)
        Changed[Each.File] = &Each;
    for (const Unit *Each : Old.units())
      if (!Old.NeverCompiled.contains(Each->MainFile) &&
          (Changed.count(Each->MainFile) ||
           llvm::any_of(Each->Files, [&](const SourceDigest &File) {
             return Changed.count(File.Path);
           })))
        Affected.push_back(Each);
    Counterparts = New.loadLike(Affected);
  }

  void check(const Plan &Result, const std::set<size_t> &Chosen,
             Failures &Failed) {
    checkDiagnostics(Result, Chosen, Failed);
    for (auto [Before, After] : llvm::zip(Affected, Counterparts))
      if (Before->StartupInstances != After->StartupInstances)
        for (size_t Index : blame({}, *Before, Result, Chosen))
          Failed.try_emplace(Index,
                             Refusal{"it would drop the only use of a template "
                                     "that runs code when the program starts"});
    // An error can make other launches of its file look wrong.
    if (!Failed.empty())
      return;
    for (const Verdict &Launch : Result.Verdicts)
      if (Launch.FixIndex && Chosen.count(*Launch.FixIndex) &&
          llvm::is_contained(Result.Fixes[*Launch.FixIndex].HelperUses,
                             Launch.Launch))
        if (Objection Flaw =
                Result.Fixes[*Launch.FixIndex].IsOpenCl
                    ? checkEnqueue(Launch.Chevrons.atBegin())
                    : checkLaunch(Launch.Chevrons.atBegin(), checkCall))
          Failed.try_emplace(*Launch.FixIndex, *Flaw);
    for (const Verdict &Launch : Result.Verdicts)
      if (Launch.FixIndex && Chosen.count(*Launch.FixIndex))
        if (Objection Flaw = checkMended(Launch))
          Failed.try_emplace(*Launch.FixIndex, *Flaw);
    for (size_t Index : Chosen)
      for (const auto &Entry : Result.Fixes[Index].EditedKernels)
        if (Objection Flaw =
                checkLaunch(Entry.first,
                            [&](const Instance &Before, const Instance &After) {
                              return checkKernel(Before, After, Entry.second);
                            }))
          Failed.try_emplace(Index, *Flaw);
    if (Failed.empty())
      checkHosts(Result, Chosen, Failed);
  }

private:
  /// The place in the text as it is, for one in the patched text.
  Span original(Span Place) const {
    auto Change = Changed.find(Place.File);
    if (Change == Changed.end())
      return Old.hasRead(Place.File) ? Place : Span();
    for (const Edit &Each : Change->second->Edits) {
      if (Place.Begin < Each.Range.Begin)
        break;
      if (Place.Begin < Each.Range.Begin + Each.Text.size())
        return Each.Range.atBegin();
      Place.Begin += Each.Range.End - Each.Range.Begin - Each.Text.size();
    }
    return Place.atBegin();
  }

  /// No fix adds or removes a launch, so the nth stays the nth.
  Span patched(const Span &Chevrons) {
    auto [It, IsNew] = Moved.try_emplace(Chevrons.File);
    if (IsNew) {
      std::vector<Token> Before = tokenize(Sources.text(Chevrons.File)),
                         After = tokenize(Patched.text(Chevrons.File));
      for (auto *Find : {findChevrons, findEnqueues})
        for (auto [From, To] : llvm::zip(Find(Before), Find(After)))
          It->second[Before[From].Offset] = After[To].Offset;
    }
    unsigned Offset = It->second.lookup(Chevrons.Begin);
    return {Chevrons.File, Offset, Offset};
  }

  void checkDiagnostics(const Plan &Result, const std::set<size_t> &Chosen,
                        Failures &Failed) {
    for (auto [Before, After] : llvm::zip(Affected, Counterparts))
      for (const Refusal &Error : newErrors(*Before, *After))
        for (size_t Index :
             blame(original(Error.Where), *Before, Result, Chosen))
          Failed.try_emplace(
              Index, Refusal{"its text would not compile: " + Error.Message,
                             original(Error.Where)});
    if (!Failed.empty())
      return;

    // The lint's own parse logs no warnings, and a clean text needs no other.
    std::vector<const Unit *> Warned;
    llvm::copy_if(Counterparts, std::back_inserter(Warned),
                  [&](const Unit *After) {
                    return !newWarnings({}, *After, Patched).empty();
                  });
    for (auto [Before, After] : llvm::zip(Unfixed.loadLike(Warned), Warned))
      for (const Refusal &Warning : newWarnings(*Before, *After, Patched)) {
        const Span Where = original(Warning.Where);
        std::vector<size_t> Blamed = blame(Where, *Before, Result, Chosen);
        // One use is enough to keep a name.
        const auto Dropper = llvm::find_if(Blamed, [&](size_t Index) {
          return dropsName(Result.Fixes[Index], unusedName(Warning));
        });
        if (Dropper != Blamed.end())
          Blamed = {*Dropper};
        for (size_t Index : Blamed)
          Failed.try_emplace(Index, Refusal{"its text would draw a warning: " +
                                                Warning.Message,
                                            Where});
      }
  }

  bool dropsName(const Fix &Change, llvm::StringRef Name) const {
    return !Name.empty() && llvm::any_of(Change.Edits, [&](const Edit &Each) {
      return mentions(Sources.text(Each.Range), Name);
    });
  }

  /// The fixes that edit the line of an error; else its function; else its
  /// unit.
  std::vector<size_t> blame(const Span &Error, const Unit &In,
                            const Plan &Result,
                            const std::set<size_t> &Chosen) const {
    std::array<std::vector<Span>, 3> Circles;
    if (Error)
      Circles[0].push_back(Sources.lineOf(Error));
    for (const Function &Each : In.Functions)
      if (Each.Where.contains(Error))
        Circles[1].push_back(Each.Where);
    for (const SourceDigest &File : In.Files)
      Circles[2].push_back({File.Path, 0, UINT_MAX});

    std::vector<size_t> Blamed;
    for (const std::vector<Span> &Circle : Circles) {
      llvm::copy_if(Chosen, std::back_inserter(Blamed), [&](size_t Index) {
        return llvm::any_of(Result.Fixes[Index].Edits, [&](const Edit &Each) {
          return llvm::any_of(Circle, [&](const Span &Around) {
            return Around.contains(Each.Range.atBegin());
          });
        });
      });
      if (!Blamed.empty())
        break;
    }
    return Blamed;
  }

  bool isEdited(const Function &Kernel) const {
    auto Change = Changed.find(Kernel.Where.File);
    return Change != Changed.end() &&
           llvm::any_of(Change->second->Edits, [&](const Edit &Each) {
             return Kernel.Where.contains(Each.Range.atBegin());
           });
  }

  /// Applies Check to each instance of a launch, before and after.
  Objection checkLaunch(
      const Span &Place,
      llvm::function_ref<Objection(const Instance &, const Instance &)> Check) {
    const Budget Fixing(Budget::Fixing, Place.File);
    if (!Fixing.failure().empty())
      return Refusal{Fixing.failure(), Place};
    auto InstancesIn = [](const Unit *Home, Program &Code, const Span &At) {
      WrittenLaunch All;
      llvm::copy_if(
          Code.launchAt(At), std::back_inserter(All),
          [&](const Launch *L) { return L->In == Home && L->Values; });
      return All;
    };
    Refusal Lost{"its launch could not be analysed afterwards", Place};
    for (auto [Before, After] : llvm::zip(Affected, Counterparts)) {
      WrittenLaunch Olds = InstancesIn(Before, Old, Place),
                    News = InstancesIn(After, New, patched(Place));
      // A build that was parsed for another launch may be broken at this one.
      if (!Old.buildName().empty() && !Olds.empty() &&
          llvm::none_of(
              Olds, [](const Launch *L) { return L->Site->Problem.empty(); }))
        continue;
      if (Olds.size() != News.size())
        return Lost;
      for (auto [From, To] : llvm::zip(Olds, News)) {
        Instance Was(Old, *From);
        // Such a build was parsed for the sake of another launch.
        if (!Was.Kernel || Was.Device->Obstacle)
          continue;
        Instance Is =
            isEdited(*Was.Kernel) || To->Site->Callee != From->Site->Callee
                ? Instance(New, *To)
                : Instance(New, *To, Was);
        if (!Is.Kernel || !Is.site().Problem.empty())
          return Lost;
        if (Objection Flaw = Check(Was, Is))
          return Flaw;
      }
    }
    return std::nullopt;
  }

  /// Compares each function that gains a call to the helper, unless a repair or
  /// an unsafe fix is meant to change it.
  void checkHosts(const Plan &Result, const std::set<size_t> &Chosen,
                  Failures &Failed) {
    std::vector<const Verdict *> Resized;
    std::vector<Span> Repaired;
    for (const Verdict &Launch : Result.Verdicts) {
      if (!Launch.FixIndex || !Chosen.count(*Launch.FixIndex))
        continue;
      const Fix &Change = Result.Fixes[*Launch.FixIndex];
      if (!Change.isSafe() ||
          llvm::any_of(Launch.Findings,
                       [](const Finding &Each) { return info(Each.Id).IsBug; }))
        for (const Edit &Each : Change.Edits)
          Repaired.push_back(Each.Range.atBegin());
      else if (!Change.IsOpenCl)
        Resized.push_back(&Launch);
    }

    std::map<const Function *, std::string> Differences;
    auto Compare = [&](const Instance &Was, const Instance &Is) -> Objection {
      const Function &Host = *Was.Source->Values->Stack.back();
      auto IsRepaired = [&](const Span &Place) {
        return llvm::any_of(Repaired, [&](const Span &Edited) {
          return Place.contains(Edited);
        });
      };
      auto [Found, IsNew] = Differences.try_emplace(&Host);
      // Its launches may be written in macros, elsewhere.
      bool IsMeant = IsRepaired(Host.Where);
      if (IsNew)
        forEachNode(Host.Body, [&](const Node &N) {
          IsMeant |= N.Is == Op::Launch &&
                     IsRepaired(Was.Source->In->Sites[N.Number].Where);
        });
      if (IsNew && !IsMeant)
        Found->second = compareHosts(
            Host, *Is.Source->Values->Stack.back(), Old.calleesOf(Host),
            [&](Span Place) { return original(Place); }, Sources, Patched);
      if (Found->second.empty())
        return std::nullopt;
      return Refusal{"in '" + Host.Name + "', " + Found->second,
                     Was.site().Chevrons};
    };
    for (const Verdict *Launch : Resized)
      if (Objection Flaw = checkLaunch(Launch->Chevrons.atBegin(), Compare))
        Failed.try_emplace(*Launch->FixIndex, *Flaw);
  }

  /// It is proved again as it is now written.
  Objection checkEnqueue(const Span &Place) {
    const Budget Fixing(Budget::Fixing, Place.File);
    if (!Fixing.failure().empty())
      return Refusal{Fixing.failure(), Place};
    // Another build was parsed for the sake of a launch of CUDA's.
    if (!Old.buildName().empty())
      return std::nullopt;
    const Span At = patched(Place);
    if (New.launchAt(At).empty() || !New.launchAt(At).front()->Site->OpenCl)
      return Refusal{"its enqueue could not be analysed afterwards", Place};
    const Enqueue::Sizer Written =
        New.launchAt(At).front()->Site->OpenCl->SizedBy;
    const OrRefusal<Enqueue::Sizer> Proved = proveEnqueue(New, At);
    if (!Proved)
      return Refusal{Proved.refusal().Message, Place};
    if (Written == Enqueue::Caller || Written > *Proved)
      return Refusal{"its call to the helper could not be read back", Place};
    return std::nullopt;
  }

  /// No input may be left that shows a bug which was repaired.
  Objection checkMended(const Verdict &Launch) {
    RuleSet Bugs;
    for (const Finding &Each : Launch.Findings)
      if (info(Each.Id).IsBug)
        Bugs.insert(Each.Id);
    if (Bugs.empty())
      return std::nullopt;
    return checkLaunch(
        Launch.Chevrons.atBegin(),
        [&](const Instance &, const Instance &After) -> Objection {
          for (const Hazard &Left :
               findHazards(After.believed(), Bugs, Bugs, Patched))
            return Refusal{Left.Message, Launch.Chevrons};
          return std::nullopt;
        });
  }

  static Objection checkCall(const Instance &Before, const Instance &After) {
    std::optional<OrRefusal<Contract>> Terms = readContract(After);
    std::string Why = "its call to the helper could not be read back";
    if (Terms && *Terms) {
      std::optional<Breach> Fault = checkContract(After, **Terms);
      if (!Fault)
        return std::nullopt;
      Why = Fault->Why.Message;
    }
    return Refusal{Why, Before.site().Chevrons};
  }

  static Objection checkKernel(const Instance &Before, const Instance &After,
                               const EditedKernel &Change) {
    Instance Edited = Before;
    Edited.takeKernel(After);
    for (unsigned D : Change.Bounds)
      Edited.Arguments.push_back(Before.total(D));
    if (Change.LoopsAlong && Edited.Arguments.size() < After.Arguments.size())
      Edited.Arguments.push_back(Before.Grid[*Change.LoopsAlong]);
    if (Edited.Arguments.size() != After.Arguments.size())
      return Refusal{"its launch would reach another kernel",
                     Before.site().Where};
    const Types Allowed = Change.Widens ? Types::MayWiden : Types::Same;
    if (Change.LoopsAlong)
      return checkSameBlocks(Before, Edited, *Change.LoopsAlong, Allowed);
    return Change.ExchangesAxes ? checkExchanged(Before, Edited)
                                : checkSameWork(Before, Edited, Allowed);
  }

  Program &Old, &Unfixed, &New;
  SourceFiles &Sources, &Patched;
  std::map<llvm::StringRef, const FileChange *> Changed;
  std::vector<const Unit *> Affected, Counterparts;
  llvm::StringMap<llvm::DenseMap<unsigned, unsigned>> Moved;
};

/// A word that a fix brings to a unit may be a macro in a build that was not
/// parsed, since nothing in the unit depended on it.
Objection findReplacedWord(const Fix &Change, Program &Code, FlagUses &Flags) {
  for (const Edit &Each : Change.Edits)
    for (const Token &T : tokenize(Each.Text)) {
      const Span Macro = Flags.findMacro(Each.Range.File, T.Text);
      if (!Macro)
        continue;
      auto HasWord = [&](const SourceDigest &File) {
        const llvm::StringRef Text = Code.sources().text(File.Path);
        return !helperVersion(Text) && mentions(Text, T.Text);
      };
      auto IsEdited = [&](const SourceDigest &File) {
        return File.Path == Each.Range.File;
      };
      for (const Unit *In : Code.units())
        if (llvm::any_of(In->Files, IsEdited) &&
            llvm::none_of(In->Files, HasWord))
          return Refusal{"this macro would replace its '" + T.Text.str() +
                             "' in another build; rename the macro",
                         Macro};
    }
  return std::nullopt;
}

Failures tryFixes(llvm::ArrayRef<FileChange> Changes, const Plan &Result,
                  const std::set<size_t> &Chosen, Program &Code,
                  const ParseOptions &Options, SourceFiles &Sources) {
  FileTexts Texts;
  for (const FileChange &Each : Changes) {
    Texts[Each.File.str()] = Each.After;
    // A header means something in each file that includes it.
    if (!Each.IsHelper)
      Code.loadIncluders(Each.File);
  }
  SourceFiles Patched = Sources.overlaidWith(Texts);
  ParseOptions Warning = Options;
  Warning.Warns = true;
  Program Unfixed(Warning, Sources), New(Warning, Patched);
  Failures Failed;
  FlagUses Flags(Code.wholeRepository(), Code.root());
  for (size_t Index : Chosen)
    if (Objection Clash = findReplacedWord(Result.Fixes[Index], Code, Flags))
      Failed.try_emplace(Index, *Clash);
  if (Failed.empty())
    Trial(Changes, Code, Unfixed, New, Sources, Patched)
        .check(Result, Chosen, Failed);
  for (Program *Other : Code.parsedVariants())
    if (Failed.empty()) {
      Trial(Changes, *Other, Unfixed.variantLike(*Other),
            New.variantLike(*Other), Sources, Patched)
          .check(Result, Chosen, Failed);
      for (auto &[Index, Why] : Failed)
        Why = inBuild(Why, *Other);
    }
  return Failed;
}

} // namespace

llvm::Error verifyFixes(Plan &Result, llvm::ArrayRef<Patch> Patches,
                        std::set<size_t> &Chosen, Program &Code,
                        const ParseOptions &Options, SourceFiles &Sources) {
  while (SkippedCondition == Condition::None) {
    std::set<size_t> Fixes(Chosen.begin(),
                           Chosen.lower_bound(Result.Fixes.size()));
    if (Fixes.empty())
      break;
    auto Changes = mergePatches(Patches, Chosen, Sources);
    if (!Changes)
      return Changes.takeError();
    Failures Failed = tryFixes(*Changes, Result, Fixes, Code, Options, Sources);
    if (Failed.empty())
      break;

    for (Verdict &Launch : Result.Verdicts)
      if (auto Why = Failed.find(Launch.FixIndex.value_or(-1));
          Why != Failed.end()) {
        Launch.Refused = {
            "the fix was withdrawn when it was checked: " + Why->second.Message,
            Why->second.Where ? Why->second.Where : Launch.Launch};
        Launch.FixIndex.reset();
      }
    for (const auto &[Index, Why] : Failed)
      Chosen.erase(Index);
  }
  return llvm::Error::success();
}

} // namespace launchfix
