// The part of CUPTI's and the driver's interface that the probe uses, declared
// here so that launchfix builds without a toolkit.
//
// Each version of CUPTI adds fields to the ends of its records, so only their
// beginnings are read. test/measure/layout.test checks every offset and number
// against the toolkit's own headers.

#ifndef LAUNCHFIX_PROBE_CUPTI_H
#define LAUNCHFIX_PROBE_CUPTI_H

#include <cstddef>
#include <cstdint>
#include <string>

namespace launchfix::probe {

enum RecordKind : uint32_t {
  CopyKind = 1,
  DeviceKind = 8,
  KernelKind = 10,
  AllocationKind = 49,
};

struct KernelRecord {
  RecordKind Kind;
  char Skipped1[2];
  uint16_t Registers;
  char Skipped2[8];
  /// In nanoseconds; 0 for a kernel that has not ended.
  uint64_t Start, End;
  char Skipped3[8];
  uint32_t Device;
  char Skipped4[8];
  int32_t Grid[3], Block[3], StaticShared, DynamicShared;
  char Skipped5[20];
  const char *Name;
};

struct DeviceRecord {
  RecordKind Kind;
  char Skipped1[40];
  uint32_t Multiprocessors;
  char Skipped2[56];
  uint32_t Major, Minor, Id;
  char Skipped3[20];
  const char *Name;
};

struct CopyRecord {
  enum : uint8_t { DeviceToHost = 2, ArrayToHost = 4 };
  RecordKind Kind;
  uint8_t Direction;
  uint64_t Bytes;
};

struct AllocationRecord {
  enum : uint32_t { Managed = 5, ManagedVariable = 7 };
  RecordKind Kind;
  uint32_t Operation, Memory;
};

/// The driver's functions, which the runtime's are made of. Those that end in
/// _ptds or _ptsz take a null stream for the calling thread's own.
enum class Call : uint32_t {
  cuCtxSynchronize = 17,
  cuMemFreeHost = 38,
  cuEventSynchronize = 121,
  cuStreamSynchronize = 126,
  cuMemHostGetDevicePointer_v2 = 247,
  cuMemHostAlloc = 39,
  cuMemHostAlloc_v2 = 271,
  cuMemcpyHtoD_v2 = 276,
  cuMemcpyHtoDAsync_v2 = 277,
  cuMemcpyDtoH_v2 = 278,
  cuMemcpyDtoHAsync_v2 = 279,
  cuMemcpyAtoH_v2 = 282,
  cuMemcpyAtoHAsync_v2 = 283,
  cuMemcpy2D_v2 = 287,
  cuMemcpy2DUnaligned_v2 = 288,
  cuMemcpy2DAsync_v2 = 289,
  cuMemcpy3D_v2 = 290,
  cuMemcpy3DAsync_v2 = 291,
  cuMemAllocHost_v2 = 294,
  cuMemHostUnregister = 302,
  cuMemcpy = 305,
  cuMemcpyAsync = 306,
  cuMemHostRegister_v2 = 379,
  cuMemcpyHtoD_v2_ptds = 397,
  cuMemcpyDtoH_v2_ptds = 398,
  cuMemcpyAtoH_v2_ptds = 403,
  cuMemcpy2D_v2_ptds = 405,
  cuMemcpy2DUnaligned_v2_ptds = 406,
  cuMemcpy3D_v2_ptds = 407,
  cuMemcpy_ptds = 408,
  cuMemcpyAsync_ptsz = 418,
  cuMemcpyAtoHAsync_v2_ptsz = 420,
  cuMemcpyHtoDAsync_v2_ptsz = 421,
  cuMemcpyDtoHAsync_v2_ptsz = 422,
  cuMemcpy2DAsync_v2_ptsz = 424,
  cuMemcpy3DAsync_v2_ptsz = 425,
  cuStreamSynchronize_ptsz = 440,
  cuCtxSynchronize_v2 = 800,
};

struct CallData {
  enum : uint32_t { Entering, Returning } Site;
  const char *Function;
  const void *Parameters;
  const int *Status;
};

enum MemoryType : uint32_t { Pageable, Host, Device, Array, Unified };

struct Stream;

// The parameters of the calls. Only an asynchronous one has a stream.

struct LinearCopy {
  const char *To, *From;
  size_t Bytes;
  Stream *On;
};

struct ArrayCopy {
  const char *To;
  const void *Array;
  size_t Offset, Bytes;
  Stream *On;
};

struct Copy2D {
  struct Side {
    size_t X, Y;
    MemoryType Type;
    const char *Host, *Device;
    const void *Array;
    size_t Pitch;
  } From, To;
  size_t Width, Height;
};

struct Copy3D {
  struct Side {
    size_t X, Y, Z, Level;
    MemoryType Type;
    const char *Host, *Device;
    const void *Array, *Reserved;
    size_t Pitch, Height;
  } From, To;
  size_t Width, Height, Depth;
};

template <class Description> struct DescribedCopy {
  const Description *Copy;
  Stream *On;
};

struct HostAllocation {
  const char **Start;
  size_t Bytes;
};

struct HostRegistration {
  const char *Start;
  size_t Bytes;
};

constexpr uint32_t DriverDomain = 1, FlushForced = 1;
constexpr int MemoryTypeAttribute = 2;
constexpr uintptr_t PerThreadStream = 2;

/// Each function returns 0 for success.
struct Libraries {
  using Callback = void(void *, uint32_t Domain, Call Id, const CallData *);
  using GiveBuffer = void(uint8_t **Buffer, size_t *Size, size_t *MostRecords);
  using TakeBuffer = void(void *Context, uint32_t Stream, uint8_t *Buffer,
                          size_t Size, size_t Used);

  int (*Subscribe)(void **Subscriber, Callback *, void *);
  int (*EnableCallback)(uint32_t On, void *Subscriber, uint32_t Domain, Call);
  int (*RegisterBuffers)(GiveBuffer *, TakeBuffer *);
  int (*EnableRecords)(RecordKind);
  int (*NextRecord)(uint8_t *Buffer, size_t Used, const RecordKind **Record);
  int (*CountDropped)(void *Context, uint32_t Stream, size_t *Count);
  int (*Flush)(uint32_t Flags);
  int (*Describe)(int Status, const char **Text);

  int (*PointerAttributes)(unsigned Count, int *Attributes, void **Values,
                           const void *Pointer);
  int (*IsCapturing)(Stream *, int *Status);
  int (*Synchronize)(Stream *);
  int (*Enqueue)(Stream *, void (*Function)(void *), void *Argument);

  /// Returns what went wrong, or nothing.
  std::string load(const char *CuptiPath);
};

} // namespace launchfix::probe

#endif
