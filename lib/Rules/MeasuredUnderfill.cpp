#include "Rules/MeasuredUnderfill.h"
#include "Gpu/Calculator.h"
#include "Gpu/Target.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchfix {
namespace {

/// A shorter kernel takes little longer than its launch, in any shape.
constexpr double LongEnough = 10e-6;
/// With less of the GPU's threads, a kernel does not hide the wait for memory.
constexpr double FewThreads = 0.25;
/// Of a launch's time, the part that has to be spent underfilled.
constexpr double MuchOfTheTime = 0.25;

double secondsOf(const ProfiledShape &Shape) {
  return Shape.Measured.Seconds.value_or(0);
}

bool canBeJudged(const ProfiledShape &Shape) {
  return Shape.Threads && Shape.Blocks && Shape.Multiprocessors &&
         secondsOf(Shape) >= LongEnough * Shape.Measured.Calls;
}

bool leavesMultiprocessorsIdle(const ProfiledShape &Shape) {
  return canBeJudged(Shape) && *Shape.Blocks < Shape.Multiprocessors;
}

/// Of the threads that the GPU holds at once; 1 for an unknown GPU.
double shareOfThreads(const ProfiledShape &Shape) {
  std::optional<Target> Gpu = expectedToOptional(parseTarget(Shape.Capability));
  return Gpu ? double(*Shape.Blocks) * *Shape.Threads / Shape.Multiprocessors /
                   Gpu->Arch->threads()
             : 1;
}

/// Without a stride loop the threads are as many as the items, and all that can
/// be done is to part them into smaller blocks.
bool underfills(const ProfiledShape &Shape, bool Strides) {
  if (leavesMultiprocessorsIdle(Shape))
    return Strides || *Shape.Threads > WarpSize;
  return Strides && canBeJudged(Shape) && shareOfThreads(Shape) < FewThreads;
}

std::string describe(const ProfiledShape &Shape) {
  const std::string Ran =
      formatv("it ran as {0} block{1} of {2}", *Shape.Blocks,
              Shape.Blocks == 1 ? "" : "s", *Shape.Threads);
  // To be a few blocks short is the lesser fault.
  if (*Shape.Blocks >= 0.9 * Shape.Multiprocessors &&
      shareOfThreads(Shape) < FewThreads)
    return formatv("{0}, which is {1} of the threads that the GPU holds", Ran,
                   percent(shareOfThreads(Shape)));
  return formatv("{0}, which left {1} of the GPU's {2} multiprocessors idle",
                 Ran, Shape.Multiprocessors - *Shape.Blocks,
                 Shape.Multiprocessors);
}

/// Empty unless the poor shapes took much of the time.
std::string describeWorst(ArrayRef<ProfiledShape> Shapes,
                          function_ref<bool(const ProfiledShape &)> IsPoor) {
  const ProfiledShape *Worst = nullptr;
  double Total = 0, Poor = 0;
  for (const ProfiledShape &Shape : Shapes) {
    Total += secondsOf(Shape);
    if (!IsPoor(Shape))
      continue;
    Poor += secondsOf(Shape);
    if (!Worst || secondsOf(Shape) > secondsOf(*Worst))
      Worst = &Shape;
  }
  return Worst && Poor >= MuchOfTheTime * Total ? describe(*Worst) : "";
}

} // namespace

std::string describeIdleness(ArrayRef<ProfiledShape> Shapes) {
  return describeWorst(Shapes, leavesMultiprocessorsIdle);
}

void addMeasuredUnderfill(ArrayRef<ProfiledShape> Shapes, bool Strides,
                          std::vector<Finding> &Found) {
  std::string Message = describeWorst(
      Shapes, [&](const auto &Shape) { return underfills(Shape, Strides); });
  if (Message.empty())
    return;
  erase_if(Found,
           [](const Finding &F) { return F.Id == Rule::UnderfilledGrid; });
  Found.push_back({Rule::UnderfilledGrid, std::move(Message)});
}

} // namespace launchfix
