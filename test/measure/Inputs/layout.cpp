// Compiles only if lib/Probe/Cupti.h agrees with the toolkit's headers.
#include "Probe/Cupti.h"
#include <cupti.h>

using namespace launchfix::probe;

#define SAME(Ours, Field, Theirs, Name)                                        \
  static_assert(offsetof(Ours, Field) == offsetof(Theirs, Name) &&             \
                sizeof(Ours::Field) == sizeof(Theirs::Name))
#define EQUAL(Ours, Theirs) static_assert(uint32_t(Ours) == uint32_t(Theirs))

// Each instance checks one version of a record.
template <class K> struct CheckKernel {
  SAME(KernelRecord, Registers, K, registersPerThread);
  SAME(KernelRecord, Start, K, start);
  SAME(KernelRecord, End, K, end);
  SAME(KernelRecord, Device, K, deviceId);
  SAME(KernelRecord, Grid[0], K, gridX);
  SAME(KernelRecord, Grid[2], K, gridZ);
  SAME(KernelRecord, Block[0], K, blockX);
  SAME(KernelRecord, Block[2], K, blockZ);
  SAME(KernelRecord, StaticShared, K, staticSharedMemory);
  SAME(KernelRecord, DynamicShared, K, dynamicSharedMemory);
  SAME(KernelRecord, Name, K, name);
};

template <class D> struct CheckDevice {
  SAME(DeviceRecord, Multiprocessors, D, numMultiprocessors);
  SAME(DeviceRecord, Major, D, computeCapabilityMajor);
  SAME(DeviceRecord, Minor, D, computeCapabilityMinor);
  SAME(DeviceRecord, Id, D, id);
  SAME(DeviceRecord, Name, D, name);
};

template <class C> struct CheckMemcpy {
  SAME(CopyRecord, Direction, C, copyKind);
  SAME(CopyRecord, Bytes, C, bytes);
};

template <class M> struct CheckMemory {
  SAME(AllocationRecord, Memory, M, memoryKind);
};

template <class Ours, class Theirs> struct CheckSides {
  SAME(Ours, From.X, Theirs, srcXInBytes);
  SAME(Ours, From.Y, Theirs, srcY);
  SAME(Ours, From.Type, Theirs, srcMemoryType);
  SAME(Ours, From.Host, Theirs, srcHost);
  SAME(Ours, From.Device, Theirs, srcDevice);
  SAME(Ours, From.Pitch, Theirs, srcPitch);
  SAME(Ours, To.X, Theirs, dstXInBytes);
  SAME(Ours, Width, Theirs, WidthInBytes);
  SAME(Ours, Height, Theirs, Height);
  static_assert(sizeof(Ours) == sizeof(Theirs));
};
CheckSides<Copy2D, CUDA_MEMCPY2D> Planar;
CheckSides<Copy3D, CUDA_MEMCPY3D> Solid;
SAME(Copy3D, To.Z, CUDA_MEMCPY3D, dstZ);
SAME(Copy3D, To.Height, CUDA_MEMCPY3D, dstHeight);

SAME(LinearCopy, From, cuMemcpyDtoHAsync_v2_params, srcDevice);
SAME(LinearCopy, Bytes, cuMemcpyDtoHAsync_v2_params, ByteCount);
SAME(LinearCopy, On, cuMemcpyDtoHAsync_v2_params, hStream);
SAME(LinearCopy, From, cuMemcpyHtoDAsync_v2_params, srcHost);
SAME(LinearCopy, From, cuMemcpyAsync_params, src);
SAME(ArrayCopy, Bytes, cuMemcpyAtoHAsync_v2_params, ByteCount);
SAME(ArrayCopy, On, cuMemcpyAtoHAsync_v2_params, hStream);
SAME(DescribedCopy<Copy2D>, On, cuMemcpy2DAsync_v2_params, hStream);
SAME(DescribedCopy<Copy3D>, On, cuMemcpy3DAsync_v2_params, hStream);
SAME(HostAllocation, Bytes, cuMemHostAlloc_params, bytesize);
SAME(HostRegistration, Bytes, cuMemHostRegister_v2_params, bytesize);

SAME(CallData, Site, CUpti_CallbackData, callbackSite);
SAME(CallData, Parameters, CUpti_CallbackData, functionParams);
SAME(CallData, Status, CUpti_CallbackData, functionReturnValue);

EQUAL(CopyKind, CUPTI_ACTIVITY_KIND_MEMCPY);
EQUAL(DeviceKind, CUPTI_ACTIVITY_KIND_DEVICE);
EQUAL(KernelKind, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
EQUAL(AllocationKind, CUPTI_ACTIVITY_KIND_MEMORY2);
EQUAL(CopyRecord::DeviceToHost, CUPTI_ACTIVITY_MEMCPY_KIND_DTOH);
EQUAL(CopyRecord::ArrayToHost, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH);
EQUAL(AllocationRecord::Managed, CUPTI_ACTIVITY_MEMORY_KIND_MANAGED);
EQUAL(AllocationRecord::ManagedVariable,
      CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC);
EQUAL(CallData::Returning, CUPTI_API_EXIT);
EQUAL(Host, CU_MEMORYTYPE_HOST);
EQUAL(Device, CU_MEMORYTYPE_DEVICE);
EQUAL(Array, CU_MEMORYTYPE_ARRAY);
EQUAL(DriverDomain, CUPTI_CB_DOMAIN_DRIVER_API);
EQUAL(FlushForced, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
EQUAL(MemoryTypeAttribute, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);

#include "records.inc"
