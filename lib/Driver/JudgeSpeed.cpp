#include "Driver/JudgeSpeed.h"
#include "Rules/Deliberate.h"
#include "Rules/MeasuredUnderfill.h"
#include "Rules/PlainlySlow.h"
#include "Rules/Rules.h"
#include "Transform/Resizing.h"

namespace launchfix {
namespace {

class SpeedJudge {
public:
  SpeedJudge(const SpeedQuestion &Asked, SourceFiles &Sources)
      : Asked(Asked), Launch(Asked.Launch), Sources(Sources),
        Shape(findMapping(Launch)), Slow(findSlow(Launch, Shape)),
        Meant(whyDeliberate(Launch, Shape)) {}

  SpeedAnswer run() {
    // A loop may step by a constant that is the hard-coded thread count.
    bool MayStride = known(Launch.total(0)) && !Launch.Device->Loops.empty();
    bool IsProved = !Meant && (looksSlow() || MayStride) && tryAnyShape();
    if (!IsProved)
      if (std::optional<std::vector<Finding>> Poor = findPoorGrid())
        return {*Poor};

    const bool LookedSlow = looksSlow();
    if (LookedSlow && !Meant && Launch.cooperates())
      spareBlock();
    if (!IsProved) {
      addPlainlySlow();
      const std::optional<Reason> Doubt =
          Meant ? std::nullopt : dropDoubtful(Slow);
      if (Doubt || (Meant && !Meant->IsJudged))
        if (std::vector<Finding> Free = findRegroupable(); !Free.empty())
          return {Free};
      if (Doubt)
        return {{}, Doubt, /*IsDeliberate=*/true};
    }
    if (!LookedSlow && !looksSlow())
      return explainSilence();
    if (Meant)
      return {{}, Meant, /*IsDeliberate=*/true};
    std::vector<Finding> Plain = Slow;
    llvm::append_range(Slow, Asked.Earlier);
    return {Slow, std::nullopt, false, dropDoubtful(Plain)};
  }

private:
  bool isWanted(llvm::ArrayRef<Finding> Found) const {
    return llvm::any_of(
        Found, [&](const Finding &F) { return Asked.Enabled.count(F.Id); });
  }

  bool looksSlow() const { return isWanted(Slow) || !Asked.Earlier.empty(); }

  std::vector<Finding> findSlow(const Instance &Read,
                                const Mapping &Dealt) const {
    std::vector<Finding> Found = findSlowShapes(Read, Dealt);
    addMeasuredUnderfill(Asked.Ran, Dealt.strides(), Found);
    return Found;
  }

  /// An edit of the kernel may show more of what work there is.
  bool tryAnyShape() {
    Resizing Best = findResizing(Launch, Coverage::Same, Sources);
    Slow = findSlow(Best.Launch, Best.Shape);
    Meant = whyDeliberate(Launch, Best);
    return !Best.Flaw;
  }

  /// Where whole blocks take the items, only their number is in question.
  std::optional<std::vector<Finding>> findPoorGrid() const {
    if (Launch.Device->Loops.empty())
      return std::nullopt;
    std::optional<Resizing> Best = findGridResizing(Launch, Sources);
    if (!Best || (known(Launch.blocks()) == 1 && Best->Flaw))
      return std::nullopt;
    std::vector<Finding> Found = findSlow(Best->Launch, Best->Shape);
    if (Best->Flaw)
      dropDoubtful(Found);
    if (!isWanted(Found) || whyDeliberate(Launch, *Best))
      return std::nullopt;
    return Found;
  }

  /// Keeps the findings that need no proof. Returns why, if none is left.
  std::optional<Reason> dropDoubtful(std::vector<Finding> &Found) const {
    if (!Asked.Ran.empty())
      return std::nullopt;
    std::optional<Reason> Doubt;
    llvm::erase_if(Found, [&](const Finding &F) {
      std::optional<Reason> Why = whyNotPlainlySlow(Launch, Shape, F.Id);
      if (Why && isWanted(F))
        Doubt = Why;
      return Why.has_value();
    });
    return isWanted(Found) || !Asked.Earlier.empty() ? std::nullopt : Doubt;
  }

  /// A kernel that is written for its warps was sized with care. So its block
  /// is questioned only on request or by a profile, and if it is proved to be
  /// free.
  std::vector<Finding> findRegroupable() const {
    if (!Asked.Enabled.count(Rule::HardCodedBlock) && Asked.Ran.empty())
      return {};
    std::vector<Finding> Found = findSlow(Launch, Shape);
    llvm::erase_if(Found, std::not_fn(isAboutWarpsPerBlock));
    if (!isWanted(Found) || known(Launch.blocks()) == 1 ||
        isLaunchedByKernel(Launch) || findRegrouping(Launch, Sources).Flaw)
      return {};
    return Found;
  }

  /// Of a kernel that cooperates, only the grid is judged.
  void spareBlock() {
    llvm::erase_if(Slow, [&](const Finding &F) {
      return F.Id != Rule::FixedGrid && F.Id != Rule::SingleBlock &&
             (F.Id != Rule::UnderfilledGrid || !Shape.strides());
    });
    if (!looksSlow())
      Meant = whyBlockMayBeTied(Launch);
  }

  /// A mere doubt does not excuse a grid that is too small for any device.
  void addPlainlySlow() {
    if (Meant && Meant->IsJudged)
      return;
    std::optional<Finding> Plain = findSmallGrid(Launch);
    if (!Plain)
      return;
    if (Meant && isWanted(*Plain)) {
      Meant.reset();
      Slow.clear();
    }
    // Without a profile, smaller blocks are no better advice than more of them.
    llvm::erase_if(Slow, [&](const Finding &F) {
      return F.Id == Rule::UnderfilledGrid && Asked.Ran.empty();
    });
    if (llvm::none_of(Slow,
                      [&](const Finding &F) { return F.Id == Plain->Id; }))
      Slow.insert(Slow.begin(), *Plain);
  }

  SpeedAnswer explainSilence() const {
    // Whoever has measured idle multiprocessors will ask why.
    if (Asked.Enabled.count(Rule::UnderfilledGrid) &&
        !describeIdleness(Asked.Ran).empty())
      return {{},
              Reason::established(
                  "it has too few threads for smaller blocks to help"),
              /*IsDeliberate=*/true};
    return {{}, whyNoFinding(Launch, Shape, Slow)};
  }

  const SpeedQuestion &Asked;
  const Instance &Launch;
  SourceFiles &Sources;
  const Mapping Shape;
  std::vector<Finding> Slow;
  std::optional<Reason> Meant;
};

} // namespace

SpeedAnswer judgeSpeed(const SpeedQuestion &Asked, SourceFiles &Sources) {
  return SpeedJudge(Asked, Sources).run();
}

} // namespace launchfix
