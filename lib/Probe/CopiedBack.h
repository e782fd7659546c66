// A digest of all that a process copies from the device to the host, and the
// signs that results also reach the host in other ways.

#ifndef LAUNCHFIX_PROBE_COPIEDBACK_H
#define LAUNCHFIX_PROBE_COPIEDBACK_H

#include "Probe/Protocol.h"
#include "Probe/Transfer.h"
#include <map>
#include <mutex>

namespace launchfix::probe {

/// Any thread may call any member.
class CopiedBack {
public:
  explicit CopiedBack(const Libraries &Cuda) : Cuda(Cuda) {}

  static std::vector<Call> calls();
  /// After one of those has succeeded. Returns whether it waited for the GPU.
  bool called(Call Id, const void *Parameters);

  void add(const CopyRecord &Copy);
  void add(const AllocationRecord &Allocation);

  /// Whether no copy is still on its way.
  bool isSettled() const;
  std::string json() const;

private:
  struct Part {
    uint64_t Count = 0, Digest = 0;
  };

  bool copied(const Transfer &Copy);
  MemoryType typeOf(const char *Pointer) const;
  uint64_t number(const Transfer &Copy);
  void digest(const Transfer &Copy, uint64_t Number);
  void pin(const char *Start, size_t Size);
  void unpin(const char *Start);
  void noteUse(const char *Pointer);

  const Libraries &Cuda;
  mutable std::mutex Lock;
  std::vector<Part> Parts;
  uint64_t Threads = 0, Pending = 0;
  /// What the calls asked for, and what the GPU reports. A graph's copies are
  /// only in the second.
  uint64_t Bytes = 0, ReportedBytes = 0;
  /// The starts and ends of the pinned buffers that no copy has used. A kernel
  /// can write to any pinned buffer, and these are good for nothing else.
  std::map<const char *, const char *> Unused;
  bool HasManaged = false, HasMapped = false;
};

} // namespace launchfix::probe

#endif
