#include "Driver/Judge.h"
#include "Driver/Enqueues.h"
#include "Driver/JudgeSpeed.h"
#include "Driver/MeasuredLaunches.h"
#include "Driver/OtherCallers.h"
#include "Driver/Sketches.h"
#include "Limits/Budget.h"
#include "Program/OpenCl/KernelFinder.h"
#include "Rules/Enqueues.h"
#include "Rules/Hazards.h"
#include "Rules/Rules.h"
#include "Rules/StaleHelperCall.h"
#include "Rules/StartingSizes.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace launchfix {
namespace {

class Judge {
public:
  Judge(const PlanOptions &Options, SourceFiles &Sources)
      : Options(Options), Sources(Sources) {}

  Judgement run(Program &Code, const WrittenLaunch &Written) {
    const std::string Problem = collectInstances(Code, Written);
    if (Out.Instances.empty() && !Problem.empty())
      leave(Status::NotAnalysed, Reason::notJudged(Problem));
    else if (Out.Instances.empty())
      leave(Status::Ok, Reason::notJudged("this build never reaches it"));
    for (const Instance &Launch : Out.Instances) {
      if (Launch.openCl())
        judgeEnqueue(Launch.believed());
      else
        judgeInstance(Launch.believed());
    }
    if (std::string Why = whyUnsettled(); !Why.empty()) {
      Result.Findings.clear();
      Result.Reason.clear();
      leave(Status::NotAnalysed, Reason::notJudged(Why));
    } else if (!Out.Gap.empty()) {
      Result.Reason.clear();
      leave(Status::Ok,
            Reason::notJudged("only its shape was checked: " + Out.Gap));
    } else if (!Out.IsComplete && !Problem.empty()) {
      leave(Status::Ok, Reason::notJudged(
                            "not all its instances were analysed: " + Problem));
    }
    if (!Result.Findings.empty())
      report();
    if (Blamed) {
      Result.Kernel = Blamed->Name;
      // What keeps that kernel from a fix is then the first thing to be found.
      std::iter_swap(Out.Instances.begin(),
                     llvm::find_if(Out.Instances, [&](const Instance &Each) {
                       return Each.Kernel == Blamed;
                     }));
    }
    return std::move(Out);
  }

  Judgement giveUp(const LaunchSite &Site, const std::string &Why) {
    name(Site, Span());
    Out.IsComplete = false;
    leave(Status::NotAnalysed, Reason::notJudged(Why));
    return std::move(Out);
  }

private:
  void name(const LaunchSite &Site, const Span &Kernel) {
    Result.Launch = Site.Where;
    Result.Chevrons = Site.Chevrons;
    Result.Kernel = Site.KernelName;
    Out.Asked = Options.SettingsFor(Site.Where, Kernel);
  }

  /// Returns why the first instance that is left out was.
  std::string collectInstances(Program &Code, const WrittenLaunch &Written) {
    std::string Problem;
    std::vector<Instance> Partial;
    const LaunchSite *Site = Written.front()->Site;
    auto IsUsed = [](const Launch *Each) { return !Each->Site->IsUnused; };
    const bool IsAnyUsed = llvm::any_of(Written, IsUsed);
    for (const Launch *Each : Written) {
      // What one file leaves unused is no gap in what another sees.
      if (IsAnyUsed && !IsUsed(Each))
        continue;
      std::string Own = Each->Site->Problem;
      if (Own.empty() && Each->Values && Each->Site->OpenCl) {
        for (const Instance &Launch : instancesOfEnqueue(Code, *Each))
          if (Own = whyUnreadable(Launch); Own.empty())
            Out.Instances.push_back(Launch);
      } else if ((Own.empty() || Each->Site->isSketch()) && Each->Values) {
        Instance Launch(Code, *Each);
        if (Own.empty())
          Own = whyUnreadable(Launch);
        if (Own.empty()) {
          Out.Instances.push_back(Launch);
          Site = Each->Site;
        } else if (isKnownInPart(Launch)) {
          Partial.push_back(Launch);
        }
        Out.IsComplete &= Launch.Kernel != nullptr;
      }
      Out.IsComplete &= Own.empty() && Each->Values;
      if (Out.Problem.empty() && !Own.empty())
        Out.Problem = "in " +
                      llvm::sys::path::filename(Each->In->MainFile).str() +
                      ", " + Own;
      if (Problem.empty())
        Problem = Own;
    }
    if (Out.Instances.empty() && !Partial.empty()) {
      Out.Instances = std::move(Partial);
      Out.Gap = Problem;
      Site = &Out.Instances.front().site();
    }
    const Function *Kernel =
        Out.Instances.empty() ? nullptr : Out.Instances.front().Kernel;
    name(*Site, !Kernel        ? Span()
                : Site->OpenCl ? Code.openCl().sourceOf(*Kernel)
                               : Kernel->Where);
    if (Site->OpenCl)
      nameKernels();
    return Problem;
  }

  void judgeInstance(const Instance &Launch) {
    if (Launch.Kernel)
      Result.Shapes.push_back({Launch.Kernel->Key,
                               Launch.Code->unitOf(*Launch.Kernel).MainFile,
                               known(Launch.threadsPerBlock()),
                               known(Launch.Source->Values->Shared)});
    else
      leave(Status::Ok, Reason::notJudged("its kernel is chosen at run time"));
    const bool IsSized = Launch.usesHelper();
    std::vector<Finding> Found =
        IsSized ? judgeCall(Launch) : judgeShape(Launch);
    auto IsGuess = [&](const Finding &F) { return restsOnGuess(Launch, F.Id); };
    llvm::erase_if(Found, IsGuess);
    const bool IsWrong =
        llvm::any_of(Found, [](const Finding &F) { return info(F.Id).IsBug; });
    Out.IsBuggy |= IsWrong;
    const std::vector<Finding> Hazards = judgeSizes(Launch, IsWrong);
    if (IsWrong && !Hazards.empty())
      Found.clear();
    if (Launch.Kernel && !IsSized && !IsWrong && !Out.HasHazard)
      Found = judgeItsSpeed(Launch, Found);
    llvm::append_range(Found, Hazards);
    llvm::erase_if(Found, IsGuess);
    if (Launch.Kernel && startsSeveralKernels())
      blameKernel(Launch, Found);
    note(Found);
  }

  bool startsSeveralKernels() const {
    return !llvm::all_equal(
        llvm::map_range(Out.Instances, [](const Instance &Each) {
          return Each.Kernel ? llvm::StringRef(Each.Kernel->Name) : "";
        }));
  }

  /// The text of a macro or a wrapper does not show which kernel is meant.
  void blameKernel(const Instance &Launch, std::vector<Finding> &Found) {
    for (Finding &Each : Found) {
      Each.Message = "for '" + Launch.Kernel->Name + "', " + Each.Message;
      if (Result.Findings.empty() && Out.Asked.Enabled.count(Each.Id))
        Blamed = Launch.Kernel;
    }
  }

  void nameKernels() {
    llvm::SetVector<llvm::StringRef> Names;
    for (const Instance &Each : Out.Instances)
      if (Each.Kernel)
        Names.insert(Each.Kernel->Name);
    if (!Names.empty())
      Result.Kernel = llvm::join(Names, ", ");
  }

  void judgeEnqueue(const Instance &Launch) {
    std::vector<Finding> Found = findBugs(Launch);
    llvm::erase_if(Found,
                   [&](const Finding &F) { return !appliesTo(Launch, F.Id); });
    const bool IsSized = Launch.site().OpenCl->SizedBy != Enqueue::Caller;
    if (IsSized && Launch.Kernel)
      llvm::append_range(Found, judgeBreach(checkSizedEnqueue(Launch)));
    Out.IsBuggy |= !Found.empty();
    if (!Launch.openCl()->HasLocal && !IsSized)
      leave(Status::Ok, Reason::established("OpenCL chooses its local size"));
    else if (!Launch.Kernel)
      leave(Status::Ok,
            Reason::notJudged(
                "only its sizes were checked: " +
                Launch.Code->openCl().likely(*Launch.Source).WhyNone));
    if (Found.empty() && Launch.openCl()->HasLocal && !IsSized)
      Found = Launch.Kernel ? judgeItsSpeed(Launch, {}) : findSlowSizes(Launch);
    note(Found);
  }

  void note(llvm::ArrayRef<Finding> Found) {
    for (const Finding &Each : Found) {
      if (!Out.Asked.Enabled.count(Each.Id))
        leave(Status::Ok, whySwitchedOff(Each.Id));
      else if (!Out.has(Each.Id))
        Result.Findings.push_back(Each);
    }
  }

  std::vector<Finding> judgeCall(const Instance &Launch) {
    if (!Launch.Kernel)
      return {};
    auto [Terms, Fault] = checkStaleHelperCall(Launch);
    if (Terms && !Terms->Block && !Terms->Warps)
      Result.HelperBlock = Hints{Terms->IsLight ? Hints::Light : Hints::Usual};
    return judgeBreach(Fault);
  }

  std::vector<Finding> judgeBreach(const std::optional<Breach> &Fault) {
    if (!Fault)
      leave(Status::Ok, Reason::established("launchfix.cuh sizes it"));
    else if (Fault->IsEstablished)
      return {{Rule::StaleHelperCall, Fault->Why.Message}};
    else
      leave(Status::NotAnalysed,
            Reason::notJudged("its call to launchfix.cuh was not checked: " +
                              Fault->Why.Message));
    return {};
  }

  std::vector<Finding> judgeShape(const Instance &Launch) {
    std::vector<Finding> Found = findBugs(Launch);
    if (Launch.Kernel)
      llvm::append_range(Found, Options.CheckResources(Result.Shapes.back()));
    return Found;
  }

  /// Of a launch that is wrong already, only crossed axes would say more.
  std::vector<Finding> judgeSizes(const Instance &Launch, bool IsWrong) {
    if (!Out.Gap.empty())
      return {};
    RuleSet Rules = Out.Asked.Enabled;
    if (IsWrong)
      llvm::set_intersect(Rules, RuleSet{Rule::CrossedAxes});
    std::vector<Finding> Found;
    for (Hazard &Each :
         findHazards(Launch, Rules, Out.Asked.Selected, Sources)) {
      if (isRuledOutByCallers(Launch, Each))
        continue;
      Out.HasHazard |= !Out.Asked.Suppressed.count(Each.Id);
      Found.push_back({Each.Id, std::move(Each.Message)});
    }
    return Found;
  }

  bool isRuledOutByCallers(const Instance &Launch, const Hazard &Bug) const {
    // The limits ask what any caller could pass.
    if (info(Bug.Id).IsLimit)
      return false;
    const std::vector<Instance> Called = inOtherCallers(Launch, *Bug.Root);
    return !Called.empty() && llvm::all_of(Called, [&](const Instance &Each) {
      return llvm::none_of(
          findHazards(Each, Out.Asked.Enabled, Out.Asked.Selected, Sources),
          [&](const Hazard &Left) { return Left.Id == Bug.Id; });
    });
  }

  static bool isSizedByGlobal(const Instance &Launch) {
    auto IsGlobal = [](Atom A) {
      return A->Is == Kind::Likely &&
             atomOf((*A)[1] - (*A)[1].constantTerm(), Kind::Global);
    };
    const LaunchValues &Values = *Launch.Source->Values;
    return llvm::any_of(llvm::concat<const Sym>(Values.Grid, Values.Block),
                        [&](Sym Size) { return Size.find(IsGlobal); });
  }

  std::vector<Finding> judgeItsSpeed(const Instance &Launch,
                                     const std::vector<Finding> &Found) {
    SpeedQuestion Question{Launch, Out.Asked.Enabled, Found};
    if (const MeasuredLaunch *Ran =
            Options.Measured ? Options.Measured->at(Result.Launch) : nullptr)
      Question.Ran = Ran->Shapes;
    SpeedAnswer Answer = judgeSpeed(Question, Sources);
    if (const std::optional<Instance> Started = withStartingSizes(Launch);
        Started && !Answer.Found.empty() && Question.Ran.empty() &&
        judgeSpeed({*Started, Out.Asked.Enabled, Found}, Sources).Found.empty())
      Answer = {{},
                Reason::notJudged("no rule applies to the sizes that its "
                                  "objects are constructed with")};
    if (!Answer.Found.empty()) {
      // One instance that is plainly slow is enough.
      IsPlainlySlow |= !Answer.Doubt;
      Out.Doubt = IsPlainlySlow ? std::nullopt : Answer.Doubt;
    }
    if (Answer.Why && Answer.Why->IsJudged && isSizedByGlobal(Launch))
      Answer.Why = Reason::notJudged(
          "unless other code changes the globals that size it, " +
          Answer.Why->Text);
    if (Answer.Why)
      leave(Answer.IsDeliberate ? Status::Deliberate : Status::Ok, *Answer.Why);
    return Answer.Found;
  }

  /// Why the verdict may be wrong for what is unknown; else empty.
  std::string whyUnsettled() const {
    const bool IsPoor = !Result.Findings.empty();
    for (const Instance &One : Out.Instances) {
      if (llvm::StringRef Macro =
              IsPoor ? findUnknownMacro(One.believed()) : "";
          !Macro.empty())
        return ("its Makefile may set '" + Macro +
                "' in a way that cannot be read; define it with '-- -D" +
                Macro + "=<value>'")
            .str();
      if (!IsPoor && !Out.Gap.empty() &&
          (!known(One.believed().threadsPerBlock()) ||
           comesFromError(One, One.blocks())))
        return Out.Gap;
    }
    return "";
  }

  /// A launch is judged only if each of its instances is, so the reason of one
  /// that is not comes first.
  void leave(Status State, const Reason &Why) {
    if (Result.Reason.empty() || std::pair(!Why.IsJudged, State) >
                                     std::pair(!Result.IsJudged, Result.State))
      Result.Reason = Why.Text;
    Result.State = std::max(Result.State, State);
    Result.IsJudged &= Why.IsJudged;
  }

  void report() {
    llvm::erase_if(Result.Findings, [&](const Finding &F) {
      return Out.Asked.Suppressed.count(F.Id);
    });
    const bool IsSilenced = Result.Findings.empty();
    Result.State = IsSilenced ? Status::Suppressed : Status::Reported;
    Result.Reason = IsSilenced ? "a NOLINT comment covers it" : "";
    Result.IsJudged = true;
  }

  const PlanOptions &Options;
  SourceFiles &Sources;
  bool IsPlainlySlow = false;
  /// The kernel of the first finding, where there are several.
  const Function *Blamed = nullptr;
  Judgement Out;
  Verdict &Result = Out.Result;
};

} // namespace

Judgement judge(Program &Code, const Span &Place, const PlanOptions &Options,
                SourceFiles &Sources) {
  const Budget Judging(Budget::Judging, Place.File);
  if (!Judging.failure().empty())
    return Judge(Options, Sources)
        .giveUp(*Code.launchAt(Place).front()->Site, Judging.failure());
  // Finding a kernel may load more files, and with them more instances.
  for (size_t Index = 0; Index < Code.launchAt(Place).size(); ++Index)
    Code.kernelOf(*Code.launchAt(Place)[Index]);
  return Judge(Options, Sources).run(Code, WrittenLaunch(Code.launchAt(Place)));
}

} // namespace launchfix
