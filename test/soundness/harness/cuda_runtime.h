// Stands in for CUDA's header, so that a host compiler can build a CUDA program
// once cpu.py has respelled its launches and kernels. It has what the generated
// programs and launchfix.cuh use.
#ifndef LAUNCHFIX_HARNESS_CUDA_RUNTIME_H
#define LAUNCHFIX_HARNESS_CUDA_RUNTIME_H

#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
// Blocks run one after the other, so they can use the same storage.
#define __shared__ static

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) noexcept
      : x(X), y(Y), z(Z) {}
  constexpr dim3(uint3 V) : x(V.x), y(V.y), z(V.z) {}
};

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorInvalidDevice = 101,
  cudaErrorUnknown = 999,
};

enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrMaxThreadsPerMultiProcessor = 39,
};

struct cudaFuncAttributes {
  int maxThreadsPerBlock;
  int numRegs;
  size_t localSizeBytes;
};

using cudaStream_t = struct CUstream_st *;

cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
cudaError_t cudaGetDevice(int *Device);
cudaError_t cudaSetDevice(int Device);
cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Attribute,
                                   int Device);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Attributes,
                                  const void *Kernel);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                          const void *Kernel,
                                                          int Block,
                                                          size_t Shared);
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *Grid, int *Block,
                                               const void *Kernel,
                                               size_t Shared = 0,
                                               int Limit = 0);
cudaError_t cudaMalloc(void **Pointer, size_t Bytes);

template <class T> cudaError_t cudaMalloc(T **Pointer, size_t Bytes) {
  return cudaMalloc(reinterpret_cast<void **>(Pointer), Bytes);
}

extern uint3 threadIdx, blockIdx;
extern dim3 blockDim, gridDim;
constexpr int warpSize = 32;

void __syncthreads();
unsigned __shfl_down_sync(unsigned Mask, unsigned Value, unsigned Delta);
unsigned __shfl_xor_sync(unsigned Mask, unsigned Value, int Lanes);

int atomicAdd(int *Address, int Value);
unsigned atomicAdd(unsigned *Address, unsigned Value);
float atomicAdd(float *Address, float Value);
unsigned atomicMax(unsigned *Address, unsigned Value);
unsigned atomicExch(unsigned *Address, unsigned Value);
unsigned atomicCAS(unsigned *Address, unsigned Expected, unsigned Value);

inline int __mul24(int A, int B) { return (A << 8 >> 8) * (B << 8 >> 8); }
inline unsigned __umul24(unsigned A, unsigned B) {
  return (A & 0xffffff) * (B & 0xffffff);
}
// NOLINTEND(bugprone-reserved-identifier)

template <class A, class B> auto min(A X, B Y) { return X < Y ? X : Y; }
template <class A, class B> auto max(A X, B Y) { return X < Y ? Y : X; }

// What cpu.py respells to. As under nvcc, a launch stores its shape and calls
// the kernel as a plain function, so overloads and conversions need no help:
//
//   k<<<g, b>>>(x)            (harness::configure(g, b), k(x))
//   void k(int x) { BODY }    void k(int x) { harness::launch(1024,
//                                                 [=]() mutable { BODY }); }
//   __shared__ T s[9];        static T s[9]; harness::share(&s, sizeof s);
//   extern __shared__ T s[];  T *const s = (T *)harness::dynamicShared();
namespace harness {

void configure(dim3 Grid, dim3 Block, size_t Shared = 0,
               cudaStream_t Stream = nullptr);

void launch(unsigned MaxThreads, void (*Thread)(const void *),
            const void *Arguments);

template <class Body> void launch(unsigned MaxThreads, const Body &Kernel) {
  // Each thread gets its own copy of the parameters.
  launch(
      MaxThreads,
      [](const void *Original) {
        Body Copy = *static_cast<const Body *>(Original);
        Copy();
      },
      &Kernel);
}

/// Has a shared variable watched for races, until the next launch.
void share(void *Variable, size_t Bytes);
void *dynamicShared();

unsigned declareBound(const void *Kernel, unsigned MaxThreads) noexcept;

/// A kernel's __launch_bounds__. Naming it tells the queries, before main.
template <auto Kernel, unsigned MaxThreads>
inline const unsigned Bound =
    declareBound(reinterpret_cast<const void *>(Kernel), MaxThreads);

struct Program {
  unsigned Seed;
  void (*Test)();
};

/// The programs of this executable; the last entry has no test.
extern const Program Programs[];

} // namespace harness

#endif
