// The calls and the time of each kernel in each shape, in a table whose size
// does not depend on the number of launches.

#ifndef LAUNCHFIX_PROBE_KERNELTOTALS_H
#define LAUNCHFIX_PROBE_KERNELTOTALS_H

#include "Probe/Cupti.h"
#include <array>
#include <map>

namespace launchfix::probe {

class KernelTotals {
public:
  void add(const KernelRecord &Launch);
  void add(const DeviceRecord &Gpu);
  void addUntimed(uint64_t Count) { Untimed += Count; }

  /// Members of a JSON object.
  std::string json() const;

private:
  struct Total {
    /// The launch with the most blocks.
    KernelRecord Largest;
    uint64_t FewestBlocks, Calls, Nanoseconds;
  };
  using Shape = std::array<int64_t, 8>;

  std::map<std::string, std::map<Shape, Total>, std::less<>> Kernels;
  /// As JSON, by their numbers.
  std::map<uint32_t, std::string> Gpus;
  uint64_t Untimed = 0;
};

} // namespace launchfix::probe

#endif
