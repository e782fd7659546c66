#include "Probe/KernelTotals.h"
#include "Probe/Json.h"
#include <algorithm>

namespace launchfix::probe {

/// Past this many shapes of one kernel, grids of about one size share a row.
static constexpr size_t ExactShapes = 32;

static uint64_t blocksOf(const KernelRecord &Launch) {
  return uint64_t(Launch.Grid[0]) * Launch.Grid[1] * Launch.Grid[2];
}

static std::string extent(const int32_t (&Sides)[3]) {
  List Numbers;
  for (int32_t Side : Sides)
    Numbers.add(std::to_string(Side));
  return Numbers.array();
}

void KernelTotals::add(const KernelRecord &Launch) {
  if (!Launch.Name || !Launch.Start || Launch.End < Launch.Start ||
      !blocksOf(Launch))
    return addUntimed(1);
  auto Named = Kernels.find(Launch.Name);
  auto &Rows = Named == Kernels.end() ? Kernels[Launch.Name] : Named->second;

  const auto &[X, Y, Z] = Launch.Block;
  const uint64_t Blocks = blocksOf(Launch);
  Shape Key{Launch.Device,
            X,
            Y,
            Z,
            Launch.Grid[0],
            Launch.Grid[1],
            Launch.Grid[2],
            Launch.DynamicShared};
  if (Rows.size() >= ExactShapes && !Rows.count(Key))
    Key = {Launch.Device, X, Y, Z, __builtin_clzll(Blocks)};

  Total &Row = Rows.try_emplace(Key, Total{Launch, Blocks, 0, 0}).first->second;
  if (Blocks > blocksOf(Row.Largest))
    Row.Largest = Launch;
  Row.FewestBlocks = std::min(Row.FewestBlocks, Blocks);
  Row.Calls += 1;
  Row.Nanoseconds += Launch.End - Launch.Start;
}

void KernelTotals::add(const DeviceRecord &Gpu) {
  Gpus[Gpu.Id] = List()
                     .add("name", quoted(Gpu.Name ? Gpu.Name : ""))
                     .add("capability", quoted(std::to_string(Gpu.Major) + '.' +
                                               std::to_string(Gpu.Minor)))
                     .add("multiprocessors", Gpu.Multiprocessors)
                     .object();
}

std::string KernelTotals::json() const {
  List Devices, Rows;
  for (const auto &[Id, Gpu] : Gpus)
    Devices.add(Gpu);
  for (const auto &[Name, Shapes] : Kernels)
    for (const auto &[Key, Row] : Shapes) {
      const KernelRecord &Launch = Row.Largest;
      List Fields;
      if (auto Gpu = Gpus.find(Launch.Device); Gpu != Gpus.end())
        Fields.add("gpu", std::distance(Gpus.begin(), Gpu));
      Rows.add(Fields.add("name", quoted(Name))
                   .add("grid", extent(Launch.Grid))
                   .add("block", extent(Launch.Block))
                   .add("fewest_blocks", Row.FewestBlocks)
                   .add("registers", Launch.Registers)
                   .add("static_shared", Launch.StaticShared)
                   .add("dynamic_shared", Launch.DynamicShared)
                   .add("calls", Row.Calls)
                   .add("nanoseconds", Row.Nanoseconds)
                   .object());
    }
  return List()
      .add("gpus", Devices.array())
      .add("kernels", Rows.array())
      .add("untimed", Untimed)
      .Text;
}

} // namespace launchfix::probe
