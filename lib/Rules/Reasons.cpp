#include "Rules/Reasons.h"
#include "Cost/Steps.h"
#include "Rules/Checks.h"

namespace launchfix {

/// This many blocks give each multiprocessor of a large GPU several.
static constexpr int64_t ManyBlocks = 1024;

std::string whyUnreadable(const Instance &Launch) {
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

Reason whySwitchedOff(Rule Id) {
  return Reason::notJudged("the rule '" + info(Id).Name +
                           "', which bears on it, is switched off");
}

Reason whyNotFollowed(const Instance &Launch) {
  return Reason::notJudged("not all of its kernel can be followed: " +
                           Launch.Device->Obstacle->Message);
}

std::string meansOfCooperation(const Instance &Launch) {
  const Effect &First = *Launch.Device->findCooperation();
  if (First.IsShared)
    return "shared memory";
  if (First.Is == Effect::Barrier)
    return "a barrier";
  return First.Operation.empty() ? "an operation among threads"
                                 : "'" + First.Operation.str() + "'";
}

static bool hasThreadForEachItem(const Mapping &Shape) {
  return !Shape.axes().empty() &&
         llvm::all_of(Shape.axes(), [](const ItemAxis &Along) {
           return Along.Items && Along.IsCovered;
         });
}

Reason whyNoFinding(const Instance &Launch, const Mapping &Shape,
                    llvm::ArrayRef<Finding> Unwanted) {
  for (const Finding &Each : Unwanted)
    if (info(Each.Id).IsDefault)
      return whySwitchedOff(Each.Id);
  const std::optional<int64_t> Threads = known(Launch.threadsPerBlock()),
                               Blocks = known(Launch.blocks());
  if (!Threads)
    return Reason::notJudged("its block size is decided at run time");
  if (*Threads % WarpSize != 0)
    return Reason::notJudged("no rule for the size of its block applies");
  if (Blocks >= ManyBlocks && *Threads > WarpSize)
    return Reason::established("it has " + llvm::Twine(*Blocks) +
                               " blocks, each of several whole warps");

  // A short kernel is over as soon on few multiprocessors as on many.
  if (Launch.Device->Obstacle)
    return whyNotFollowed(Launch);
  if (hasHeavyItems(Launch, Shape))
    return Reason::notJudged(
        "its threads may run for long, and only 'launchfix measure' can tell "
        "whether they fill the device");
  if (*Threads == WarpSize && sharesShapeWithHeavy(Launch))
    return Reason::notJudged("it shares its blocks of one warp with a launch "
                             "of long items, which they may suit");
  if (hasThreadForEachItem(Shape))
    return Reason::established("its blocks are whole warps, its grid has a "
                               "thread for each item, and no item has a long "
                               "loop");
  if (Blocks && !Shape.strides())
    return Reason::established(
        "its blocks are whole warps, and no thread has a long loop");
  return Reason::notJudged(Blocks ? "it is not known how well its grid suits "
                                    "the number of items"
                                  : "its grid is decided at run time");
}

} // namespace launchfix
