#include "Gpu/Measure/Recording.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace launchfix {

uint64_t Copies::count() const {
  uint64_t Count = 0;
  for (const Part &Each : Parts)
    Count += Each.Count;
  return Count;
}

double Recording::seconds() const {
  double Total = 0;
  for (const RecordedShape &Each : Shapes)
    Total += Each.seconds();
  return Total;
}

/// The index of the element that has New's key; New is added if none has.
template <class T, class GetKey>
static size_t placeOf(std::vector<T> &Known, const T &New, GetKey KeyOf) {
  const size_t Index =
      find_if(Known, [&](const T &Each) { return KeyOf(Each) == KeyOf(New); }) -
      Known.begin();
  if (Index == Known.size())
    Known.push_back(New);
  return Index;
}

static void addCopies(Copies &All, const Copies &More) {
  All.Bytes += More.Bytes;
  All.Threads += More.Threads;
  for (const std::string &Way : More.Unseen)
    if (!is_contained(All.Unseen, Way))
      All.Unseen.push_back(Way);
  All.Parts.resize(std::max(All.Parts.size(), More.Parts.size()));
  for (auto [Next, Sum] : zip_first(More.Parts, All.Parts))
    Sum = {Sum.Count + Next.Count, Sum.Digest + Next.Digest};
}

void Recording::add(const Recording &Process) {
  Processes += Process.Processes;
  Unfinished += Process.Unfinished;
  Untimed += Process.Untimed;
  addCopies(Back, Process.Back);
  for (RecordedShape Next : Process.Shapes) {
    if (Next.Gpu)
      Next.Gpu = placeOf(Gpus, Process.Gpus[*Next.Gpu], [](const auto &Gpu) {
        return std::tie(Gpu.Name, Gpu.Multiprocessors);
      });
    const uint64_t Calls = std::exchange(Next.Calls, 0),
                   Nanoseconds = std::exchange(Next.Nanoseconds, 0);
    const size_t Row = placeOf(Shapes, Next, [](const RecordedShape &S) {
      return std::tie(S.Grid.Sides, S.Block.Sides, S.FewestBlocks, S.Gpu,
                      S.Registers, S.StaticShared, S.DynamicShared, S.Name);
    });
    Shapes[Row].Calls += Calls;
    Shapes[Row].Nanoseconds += Nanoseconds;
  }
}

Profile profileOf(const Recording &Run) {
  Profile Result;
  if (!Run.Gpus.empty()) {
    Result.Capability = Run.Gpus.front().Capability;
    Result.Multiprocessors = Run.Gpus.front().Multiprocessors;
  }
  for (const RecordedShape &Each : Run.Shapes) {
    const RecordedGpu Gpu = Each.Gpu ? Run.Gpus[*Each.Gpu] : RecordedGpu();
    const Measurement Measured{Each.Calls, Each.seconds()};
    Result.add({Each.Name, Measured, Each.Block.volume(), Each.Registers,
                Each.StaticShared, Each.DynamicShared});
    Result.Shapes.push_back({Each.Name, Measured, Each.Block.volume(),
                             Each.FewestBlocks, Each.Grid.volume(),
                             Gpu.Capability, int64_t(Gpu.Multiprocessors)});
  }
  return Result;
}

} // namespace launchfix
