#include "Rules/PlainlySlow.h"
#include "Cost/Steps.h"
#include "Legality/Leaks.h"
#include "Rules/Amounts.h"
#include "Rules/LongReduction.h"
#include "Rules/SlowLoops.h"

namespace launchfix {

/// Whether one block of the next launch has a thread for each of these blocks,
/// or for each pair of them.
static bool sizesSecondStage(const Instance &Launch) {
  const std::vector<LaunchValues> &All = Launch.Source->Host->Launches;
  const auto Own = llvm::find_if(All, [&](const LaunchValues &Each) {
    return &Each == Launch.Source->Values;
  });
  if (All.end() - Own < 2)
    return false;
  const auto Next = std::next(Own);
  const Sym Blocks = Launch.blocks().current(),
            Threads = Next->Block[0].believed().current();
  return known(Next->Grid[0].believed()) == 1 &&
         (Threads == Blocks || Threads == divide(Blocks, 2));
}

static bool isGivenHostMemory(const Instance &Launch) {
  return llvm::any_of(Launch.Arguments, [&](Sym Argument) {
    const Atom Array = Argument.base();
    const Origin *From = Array ? Launch.Source->Host->originOf(Array) : nullptr;
    return From && From->Source &&
           llvm::is_contained(
               {"cudaHostGetDevicePointer", "cudaHostAlloc", "cudaMallocHost"},
               From->Source->Text);
  });
}

static std::optional<Reason> whyGridMayServe(const Instance &Launch) {
  const std::optional<int64_t> Blocks = known(Launch.blocks());
  if (Blocks && !looksLikeGuess(*Blocks))
    return Reason::notJudged("its " + llvm::Twine(*Blocks) +
                             " blocks may be enough to fill the device");
  if ((Blocks ? Blocks : capOf(Launch.blocks())) > FewBlocks &&
      sizesSecondStage(Launch))
    return Reason::notJudged(
        "its number of blocks seems to size the block of the next launch");
  if (!Launch.Device->reads(Builtin::GridDim, 0) && stridesByLayout(Launch))
    return Reason::notJudged("its loop never reads 'gridDim', and its step may "
                             "be a part of the data's layout");
  if (isGivenHostMemory(Launch))
    return Reason::notJudged(
        "it works on the host's memory, so the bus may set its pace");
  if (usesWorkspace(Launch))
    return Reason::notJudged("each block has a workspace of its own, whose "
                             "allocation may fix their number");
  if (!Launch.Device->Obstacle && stridesBriefly(Launch))
    return Reason::established("its stride loops have at most " +
                               llvm::Twine(FewTurns) +
                               " turns, and no loop inside");
  return std::nullopt;
}

static std::optional<Reason> whyBlockMayServe(const Instance &Launch) {
  if (Launch.Device->Obstacle || known(Launch.threadsPerBlock()) == 1 ||
      hasHeavyItems(Launch, Mapping()) || isLongReduction(Launch))
    return std::nullopt;
  return Reason::established("no thread of its one block has a long loop");
}

static std::optional<Reason> whyFewBlocksMayServe(const Instance &Launch,
                                                  const Mapping &Shape) {
  if (findLeaks(Launch, Shape).anyGeometry() && !loopsOverItems(Launch))
    return Reason::notJudged(
        "its results depend on its shape, which may be a part of the "
        "data's layout");
  return std::nullopt;
}

std::optional<Reason> whyNotPlainlySlow(const Instance &Launch,
                                        const Mapping &Shape, Rule Id) {
  switch (Id) {
  case Rule::FixedGrid:
    return whyGridMayServe(Launch);
  case Rule::SingleBlock:
    return whyBlockMayServe(Launch);
  case Rule::UnderfilledGrid:
    return whyFewBlocksMayServe(Launch, Shape);
  case Rule::SmallBlock:
    if (hasHeavyItems(Launch, Shape))
      return Reason::notJudged(
          "its blocks are one warp each, which may suit its long items");
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

} // namespace launchfix
