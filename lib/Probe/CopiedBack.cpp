#include "Probe/CopiedBack.h"
#include "Probe/Json.h"
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <memory>

namespace launchfix::probe {
namespace {

// Stored runs hold these hashes, so to change them takes a new file version.

/// One to one, and each bit of Word bears on every bit of the result.
uint64_t scramble(uint64_t Word) {
  Word = (Word ^ Word >> 30) * 0xbf58476d1ce4e5b9;
  Word = (Word ^ Word >> 27) * 0x94d049bb133111eb;
  return Word ^ Word >> 31;
}

uint64_t absorb(uint64_t State, uint64_t Word) {
  return ((State << 29 | State >> 35) + scramble(Word)) * 0x9e3779b97f4a7c15;
}

uint64_t absorb(uint64_t State, const char *Bytes, size_t Size) {
  uint64_t Word = 0;
  for (; Size >= sizeof Word; Size -= sizeof Word, Bytes += sizeof Word) {
    std::memcpy(&Word, Bytes, sizeof Word);
    State = absorb(State, Word);
  }
  Word = 0;
  std::memcpy(&Word, Bytes, Size);
  return absorb(State, Word);
}

/// The padding between rows is not the device's doing.
uint64_t hashOf(const Transfer &Copy, uint64_t Number) {
  uint64_t State = absorb(absorb(1, Number), Copy.bytes());
  for (size_t Z = 0; Z < Copy.Depth; ++Z)
    for (size_t Y = 0; Y < Copy.Height; ++Y)
      State = absorb(State, Copy.To + Z * Copy.SlicePitch + Y * Copy.RowPitch,
                     Copy.Width);
  return scramble(State);
}

size_t partOf(uint64_t Number) {
  size_t Part = 0;
  while (Number >= copiesInPart(Part))
    Number -= copiesInPart(Part++);
  return Part;
}

} // namespace

std::vector<Call> CopiedBack::calls() {
  std::vector<Call> Ids = copyingCalls();
  Ids.insert(Ids.end(), {Call::cuMemAllocHost_v2, Call::cuMemHostAlloc,
                         Call::cuMemHostAlloc_v2, Call::cuMemHostRegister_v2,
                         Call::cuMemFreeHost, Call::cuMemHostUnregister,
                         Call::cuMemHostGetDevicePointer_v2});
  return Ids;
}

bool CopiedBack::called(Call Id, const void *Parameters) {
  if (std::optional<Transfer> Copy = transferOf(Id, Parameters))
    return copied(*Copy);

  std::lock_guard Guard(Lock);
  switch (Id) {
  case Call::cuMemAllocHost_v2:
  case Call::cuMemHostAlloc:
  case Call::cuMemHostAlloc_v2: {
    const auto *New = static_cast<const HostAllocation *>(Parameters);
    pin(*New->Start, New->Bytes);
    break;
  }
  case Call::cuMemHostRegister_v2: {
    const auto *New = static_cast<const HostRegistration *>(Parameters);
    pin(New->Start, New->Bytes);
    break;
  }
  case Call::cuMemFreeHost:
  case Call::cuMemHostUnregister:
    unpin(*static_cast<const char *const *>(Parameters));
    break;
  case Call::cuMemHostGetDevicePointer_v2:
    HasMapped = true;
    break;
  default:
    break;
  }
  return false;
}

void CopiedBack::pin(const char *Start, size_t Size) {
  if (Size && !HasMapped)
    Unused[Start] = Start + Size;
}

void CopiedBack::unpin(const char *Start) {
  HasMapped |= Unused.erase(Start) != 0;
}

void CopiedBack::noteUse(const char *Pointer) {
  std::lock_guard Guard(Lock);
  auto After = Unused.upper_bound(Pointer);
  if (After != Unused.begin() && Pointer < std::prev(After)->second)
    Unused.erase(std::prev(After));
}

MemoryType CopiedBack::typeOf(const char *Pointer) const {
  int Attribute = MemoryTypeAttribute;
  MemoryType Type = Pageable;
  void *Value = &Type;
  return !Pointer || Cuda.PointerAttributes(1, &Attribute, &Value, Pointer)
             ? Device
             : Type;
}

bool CopiedBack::copied(const Transfer &Copy) {
  noteUse(Copy.From);
  noteUse(Copy.To);
  const MemoryType To = typeOf(Copy.To);
  if (!Copy.bytes() || To > Host || typeOf(Copy.From) <= Host)
    return false;
  // A captured copy is only noted down, and runs when its graph does.
  if (int IsCaptured = 0;
      Copy.On && (Cuda.IsCapturing(*Copy.On, &IsCaptured) || IsCaptured))
    return false;

  const uint64_t Number = number(Copy);
  // The driver has as good as waited for a copy to pageable memory, and the
  // program may count on that and free it.
  if (!Copy.On || To == Pageable) {
    if (!Copy.On || !Cuda.Synchronize(*Copy.On))
      digest(Copy, Number);
    return true;
  }

  // To wait here could hang a program whose stream waits for the host. Next in
  // the stream, the digest is taken before the program learns of the copy's
  // end.
  struct Later {
    CopiedBack *Self;
    Transfer Copy;
    uint64_t Number;
  };
  auto *Job = new Later{this, Copy, Number};
  auto Run = [](void *Given) {
    const std::unique_ptr<Later> Due(static_cast<Later *>(Given));
    Due->Self->digest(Due->Copy, Due->Number);
  };
  if (Cuda.Enqueue(*Copy.On, Run, Job))
    delete Job;
  return false;
}

/// The order of one thread's copies counts. That between threads is chance.
uint64_t CopiedBack::number(const Transfer &Copy) {
  static thread_local uint64_t Made = 0;
  std::lock_guard Guard(Lock);
  Threads += Made == 0;
  Pending += 1;
  Bytes += Copy.bytes();
  return Made++;
}

void CopiedBack::digest(const Transfer &Copy, uint64_t Number) {
  const uint64_t Hash = hashOf(Copy, Number);
  const size_t Index = partOf(Number);
  std::lock_guard Guard(Lock);
  if (Parts.size() <= Index)
    Parts.resize(Index + 1);
  Parts[Index].Count += 1;
  Parts[Index].Digest += Hash;
  Pending -= 1;
}

void CopiedBack::add(const CopyRecord &Copy) {
  std::lock_guard Guard(Lock);
  if (Copy.Direction == CopyRecord::DeviceToHost ||
      Copy.Direction == CopyRecord::ArrayToHost)
    ReportedBytes += Copy.Bytes;
}

void CopiedBack::add(const AllocationRecord &Allocation) {
  std::lock_guard Guard(Lock);
  HasManaged |= Allocation.Memory == AllocationRecord::Managed ||
                Allocation.Memory == AllocationRecord::ManagedVariable;
}

bool CopiedBack::isSettled() const {
  std::lock_guard Guard(Lock);
  return Pending == 0;
}

std::string CopiedBack::json() const {
  std::lock_guard Guard(Lock);
  List Unseen, Digests;
  if (HasManaged)
    Unseen.add(quoted("managed"));
  if (HasMapped || !Unused.empty())
    Unseen.add(quoted("mapped"));
  if (ReportedBytes > Bytes)
    Unseen.add(quoted("indirect"));
  for (const Part &Each : Parts) {
    char Digits[17];
    std::snprintf(Digits, sizeof Digits, "%016" PRIx64, Each.Digest);
    Digests.add(
        List().add("count", Each.Count).add("digest", quoted(Digits)).object());
  }
  return List()
      .add("bytes", Bytes)
      .add("threads", Threads)
      .add("unseen", Unseen.array())
      .add("parts", Digests.array())
      .object();
}

} // namespace launchfix::probe
