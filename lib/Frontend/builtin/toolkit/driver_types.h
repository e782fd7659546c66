// The types of the runtime. Only values that programs rely on are the real ones.
#pragma once
#include <vector_types.h>

typedef enum cudaError {
  cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation,
  cudaErrorInitializationError, cudaErrorCudartUnloading, cudaErrorAssert,
  cudaErrorIllegalAddress, cudaErrorInsufficientDriver,
  cudaErrorInvalidConfiguration, cudaErrorInvalidDevice,
  cudaErrorInvalidDeviceFunction, cudaErrorInvalidDevicePointer,
  cudaErrorInvalidMemcpyDirection, cudaErrorInvalidResourceHandle,
  cudaErrorInvalidSymbol, cudaErrorLaunchFailure, cudaErrorLaunchOutOfResources,
  cudaErrorLaunchTimeout, cudaErrorMisalignedAddress, cudaErrorNoDevice,
  cudaErrorNoKernelImageForDevice, cudaErrorNotReady, cudaErrorNotSupported,
  cudaErrorPeerAccessAlreadyEnabled, cudaErrorPeerAccessNotEnabled,
  cudaErrorUnknown = 999
} cudaError_t;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
enum cudaComputeMode {
  cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess
};
enum cudaDeviceAttr {
  cudaDevAttrAsyncEngineCount, cudaDevAttrCanMapHostMemory, cudaDevAttrClockRate,
  cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrComputeMode, cudaDevAttrConcurrentKernels,
  cudaDevAttrConcurrentManagedAccess, cudaDevAttrCooperativeLaunch,
  cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrGpuOverlap, cudaDevAttrIntegrated,
  cudaDevAttrKernelExecTimeout, cudaDevAttrL2CacheSize, cudaDevAttrManagedMemory,
  cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
  cudaDevAttrMaxBlocksPerMultiprocessor, cudaDevAttrMaxGridDimX,
  cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ, cudaDevAttrMaxRegistersPerBlock,
  cudaDevAttrMaxRegistersPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerBlock,
  cudaDevAttrMaxSharedMemoryPerBlockOptin,
  cudaDevAttrMaxSharedMemoryPerMultiprocessor, cudaDevAttrMaxThreadsPerBlock,
  cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrMemoryClockRate,
  cudaDevAttrMemoryPoolsSupported, cudaDevAttrMultiProcessorCount,
  cudaDevAttrTotalConstantMemory, cudaDevAttrUnifiedAddressing, cudaDevAttrWarpSize
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize,
  cudaFuncAttributePreferredSharedMemoryCarveout, cudaFuncAttributeClusterDimMustBeSet,
  cudaFuncAttributeRequiredClusterWidth, cudaFuncAttributeRequiredClusterHeight,
  cudaFuncAttributeRequiredClusterDepth, cudaFuncAttributeNonPortableClusterSizeAllowed,
  cudaFuncAttributeClusterSchedulingPolicyPreference
};
enum cudaFuncCache {
  cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte
};
enum cudaLimit {
  cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize,
  cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount
};
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly, cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation, cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy
};
enum cudaMemoryType {
  cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};
enum cudaMemLocationType {
  cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost
};
enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
  cudaStreamCaptureModeRelaxed
};
enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone, cudaStreamCaptureStatusActive,
  cudaStreamCaptureStatusInvalidated
};

enum cudaDataType { CUDA_R_16F, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F };

// Flags, which the toolkit has as macros.
enum {
  cudaArrayCubemap, cudaArrayDefault, cudaArrayLayered, cudaArraySurfaceLoadStore,
  cudaCpuDeviceId, cudaDeviceBlockingSync, cudaDeviceMapHost, cudaDeviceScheduleAuto,
  cudaDeviceScheduleBlockingSync, cudaDeviceScheduleSpin, cudaDeviceScheduleYield,
  cudaEventBlockingSync, cudaEventDefault, cudaEventDisableTiming,
  cudaEventInterprocess, cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly,
  cudaGraphicsMapFlagsWriteDiscard, cudaGraphicsRegisterFlagsNone,
  cudaGraphicsRegisterFlagsWriteDiscard,
  cudaHostAllocDefault, cudaHostAllocMapped,
  cudaHostAllocPortable, cudaHostAllocWriteCombined, cudaHostRegisterDefault,
  cudaHostRegisterMapped, cudaHostRegisterPortable, cudaMemAttachGlobal,
  cudaMemAttachHost, cudaMemAttachSingle, cudaOccupancyDefault, cudaStreamNonBlocking
};
#define cudaStreamDefault 0
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef struct cudaArray *cudaArray_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct cudaMipmappedArray *cudaMipmappedArray_t;
typedef struct CUstream_st *cudaStream_t;
typedef void (*cudaHostFn_t)(void *);
typedef struct CUuuid_st { char bytes[16]; } cudaUUID_t;

struct cudaDeviceProp {
  char name[256];
  cudaUUID_t uuid;
  size_t memPitch, reservedSharedMemPerBlock, sharedMemPerBlock,
      sharedMemPerBlockOptin, sharedMemPerMultiprocessor, surfaceAlignment,
      textureAlignment, texturePitchAlignment, totalConstMem, totalGlobalMem;
  int maxGridSize[3], maxTexture2D[2], maxTexture3D[3], maxThreadsDim[3];
  int asyncEngineCount, canMapHostMemory, concurrentKernels,
      concurrentManagedAccess, cooperativeLaunch,
      ECCEnabled, integrated, isMultiGpuBoard,
      l2CacheSize, major, managedMemory, maxBlocksPerMultiProcessor, maxTexture1D,
      maxThreadsPerBlock, maxThreadsPerMultiProcessor, memoryBusWidth,
      minor, multiProcessorCount, pageableMemoryAccess, pciBusID,
      pciDeviceID, pciDomainID, persistingL2CacheMaxSize, regsPerBlock,
      regsPerMultiprocessor, streamPrioritiesSupported, tccDriver,
      unifiedAddressing, warpSize;
};
struct cudaFuncAttributes {
  size_t constSizeBytes, localSizeBytes, sharedSizeBytes;
  int binaryVersion, maxDynamicSharedSizeBytes, maxThreadsPerBlock, numRegs,
      preferredShmemCarveout, ptxVersion;
};
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};
struct cudaMemLocation { cudaMemLocationType type; int id; };
struct cudaExtent { size_t width, height, depth; };
struct cudaPos { size_t x, y, z; };
struct cudaPitchedPtr { void *ptr; size_t pitch, xsize, ysize; };
struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};
struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
