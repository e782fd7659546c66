#include "Driver/Judge.h"
#include "Driver/MeasuredLaunches.h"
#include "Rules/Deliberate.h"
#include "Rules/MeasuredUnderfill.h"
#include "Rules/Rules.h"
#include "Rules/StaleHelperCall.h"
#include "Transform/Resizing.h"

namespace launchfix {

/// Why an instance cannot be judged; else empty.
static std::string findProblem(const Instance &Launch) {
  const Trace &Host = *Launch.Source->Host;
  Sym Sizes = apply("shape", {Launch.blocks(), Launch.threadsPerBlock()});
  if (Atom Broken = Host.findSource(Sizes, [&](Atom A) {
        return Host.originOf(A) && Host.originOf(A)->Is == Origin::Broken;
      }))
    return Host.originOf(Broken)->Message.str();
  if (!Launch.Kernel && !Launch.site().Callee.empty())
    return "the definition of '" + Launch.site().KernelName +
           "' was not found, or more than one was";
  if (Launch.Kernel && Launch.Device->IsBroken)
    return "its kernel does not parse: " + Launch.Device->Obstacle->Message;
  return "";
}

namespace {

class Judge {
public:
  Judge(const PlanOptions &Options, SourceFiles &Sources, Judgement &Out)
      : Options(Options), Sources(Sources), Out(Out) {}

  void instance(const Instance &Launch) {
    const bool IsSized = Launch.usesHelper();
    std::vector<Finding> Found = IsSized ? judgeCall(Launch) : findBugs(Launch);
    if (Launch.Kernel) {
      Out.Result.Shapes.push_back({Launch.Kernel->Key,
                                   Launch.Code->unitOf(*Launch.Kernel).MainFile,
                                   known(Launch.threadsPerBlock()),
                                   known(Launch.Source->Values->Shared)});
      if (!IsSized)
        llvm::append_range(Found,
                           Options.CheckResources(Out.Result.Shapes.back()));
    }
    bool IsBuggy =
        llvm::any_of(Found, [](const Finding &F) { return info(F.Id).IsBug; });
    Out.IsBuggy |= IsBuggy;
    if (!Launch.Kernel)
      leave(Status::Ok, "its kernel is chosen at run time");
    else if (!IsBuggy && !IsSized)
      addSlowShapes(Launch, Found);
    for (const Finding &Each : Found)
      if (Out.Asked.Enabled.count(Each.Id) && !Out.has(Each.Id))
        Out.Result.Findings.push_back(Each);
  }

private:
  std::vector<Finding> judgeCall(const Instance &Launch) {
    if (!Launch.Kernel)
      return {};
    auto [Terms, Fault] = checkStaleHelperCall(Launch);
    if (Terms && !Terms->Block)
      Out.Result.HelperBlock =
          Hints{Terms->IsLight ? Hints::Light : Hints::Usual};
    if (!Fault)
      leave(Status::Ok, "launchfix.cuh sizes it");
    else if (Fault->IsEstablished)
      return {{Rule::StaleHelperCall, Fault->Why.Message}};
    else
      leave(Status::NotAnalysed,
            "its call to launchfix.cuh was not checked: " + Fault->Why.Message);
    return {};
  }

  void leave(Status State, const std::string &Reason) {
    if (State != Status::Ok || Out.Result.Reason.empty())
      std::tie(Out.Result.State, Out.Result.Reason) = std::pair(State, Reason);
  }

  bool isWanted(llvm::ArrayRef<Finding> Found) const {
    return llvm::any_of(
        Found, [&](const Finding &F) { return Out.Asked.Enabled.count(F.Id); });
  }

  std::vector<Finding> findSlow(const Instance &Launch, const Mapping &Shape) {
    std::vector<Finding> Slow = findSlowShapes(Launch, Shape);
    if (Options.Measured)
      if (const MeasuredLaunch *Ran = Options.Measured->at(Out.Result.Launch))
        addMeasuredUnderfill(Ran->Shapes, Shape.strides(), Slow);
    return Slow;
  }

  /// Where whole blocks take the items, only their number is in question.
  bool addPoorGrid(const Instance &Launch, std::vector<Finding> &Found) {
    if (Launch.Device->Loops.empty())
      return false;
    std::optional<Resizing> Best = findGridResizing(Launch, Sources);
    if (!Best || (known(Launch.blocks()) == 1 && Best->Flaw))
      return false;
    std::vector<Finding> Slow = findSlow(Best->Launch, Best->Shape);
    if (!isWanted(Slow) || whyDeliberate(Launch, *Best))
      return false;
    Found = std::move(Slow);
    return true;
  }

  void addSlowShapes(const Instance &Launch, std::vector<Finding> &Found) {
    Mapping Shape = findMapping(Launch);
    std::vector<Finding> Slow = findSlow(Launch, Shape);
    // A loop may step by a constant that is the hard-coded thread count.
    bool MayStride = known(Launch.total(0)) && !Launch.Device->Loops.empty();
    const char *Meant = whyDeliberate(Launch, Shape);
    bool IsProved = false;
    if (!Meant && (isWanted(Slow) || !Found.empty() || MayStride)) {
      Resizing Best = findResizing(Launch, Coverage::Same, Sources);
      Slow = findSlow(Best.Launch, Best.Shape);
      Meant = whyDeliberate(Launch, Best);
      IsProved = !Best.Flaw;
    }
    if (!IsProved && addPoorGrid(Launch, Found))
      return;
    if (!isWanted(Slow) && Found.empty() && !known(Launch.threadsPerBlock()))
      return leave(Status::Ok, "its block size is decided at run time");
    if (!isWanted(Slow) && Found.empty())
      return leave(Status::Ok, "its shape is sound");
    if (!Meant && Launch.cooperates()) {
      llvm::erase_if(Slow, [&](const Finding &F) {
        return F.Id != Rule::FixedGrid && F.Id != Rule::SingleBlock &&
               !(F.Id == Rule::UnderfilledGrid && Shape.strides());
      });
      Meant = Slow.empty() && Found.empty() ? TiedBlock : nullptr;
    }
    if (Meant) {
      Found.clear();
      return leave(Status::Deliberate, Meant);
    }
    Found.insert(Found.begin(), Slow.begin(), Slow.end());
  }

  const PlanOptions &Options;
  SourceFiles &Sources;
  Judgement &Out;
};

} // namespace

/// A launch that was measured to leave multiprocessors idle is not called
/// sound.
static void excuseIdleness(Judgement &Launch, const PlanOptions &Options) {
  Verdict &Result = Launch.Result;
  const MeasuredLaunch *Ran =
      Options.Measured ? Options.Measured->at(Result.Launch) : nullptr;
  if (!Ran || Result.State != Status::Ok ||
      !Launch.Asked.Enabled.count(Rule::UnderfilledGrid) ||
      !Launch.Instances.front().Kernel ||
      Launch.Instances.front().usesHelper() ||
      describeIdleness(Ran->Shapes).empty())
    return;
  Result.State = Status::Deliberate;
  Result.Reason = "it has too few threads for smaller blocks to help";
}

Judgement judge(Program &Code, const Span &Place, const PlanOptions &Options,
                SourceFiles &Sources) {
  // Finding a kernel may load more files, and with them more instances.
  for (size_t Index = 0; Index < Code.launchAt(Place).size(); ++Index)
    Code.kernelOf(*Code.launchAt(Place)[Index]);
  const WrittenLaunch Written = Code.launchAt(Place);

  Judgement Out;
  std::string Problem;
  const LaunchSite *Site = Written.front()->Site;
  for (const Launch *Each : Written) {
    std::string Own = Each->Site->Problem;
    if (Own.empty() && Each->Values) {
      Instance Launch(Code, *Each);
      Own = findProblem(Launch);
      if (Own.empty()) {
        Out.Instances.push_back(Launch);
        Site = Each->Site;
      }
      Out.IsComplete &= Launch.Kernel != nullptr;
    }
    // A template that one file leaves unused is no gap in what another sees.
    Out.IsComplete &= (Own.empty() && Each->Values) || Each->Site->IsUnused;
    if (Problem.empty())
      Problem = Own;
  }

  Verdict &Result = Out.Result;
  Result.Launch = Site->Where;
  Result.Chevrons = Site->Chevrons;
  Result.Kernel = Site->KernelName;
  const Function *Kernel =
      Out.Instances.empty() ? nullptr : Out.Instances.front().Kernel;
  Out.Asked = Options.SettingsFor(Site->Where, Kernel ? Kernel->Where : Span());
  if (Out.Instances.empty()) {
    Result.State = Problem.empty() ? Status::Ok : Status::NotAnalysed;
    Result.Reason = Problem.empty() ? "it is never reached" : Problem;
    return Out;
  }

  Judge Each(Options, Sources, Out);
  for (const Instance &Launch : Out.Instances)
    Each.instance(Launch.believed());
  if (Result.Findings.empty()) {
    excuseIdleness(Out, Options);
    return Out;
  }
  llvm::erase_if(Result.Findings, [&](const Finding &F) {
    return Out.Asked.Suppressed.count(F.Id);
  });
  Result.State =
      Result.Findings.empty() ? Status::Suppressed : Status::Reported;
  Result.Reason = Result.Findings.empty() ? "a NOLINT comment covers it" : "";
  return Out;
}

} // namespace launchfix
