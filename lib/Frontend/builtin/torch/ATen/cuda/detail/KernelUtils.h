#pragma once
#include <c10/util/Exception.h>

// The loop counts in 64 bits, whatever the type of the index that it shows.
#define CUDA_KERNEL_LOOP_TYPE(__i, __n, _T)                                    \
  int64_t __item = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;             \
  for (_T __i = __item; __item < (__n); __item += blockDim.x * gridDim.x, __i = __item)
#define CUDA_KERNEL_LOOP(__i, __n) CUDA_KERNEL_LOOP_TYPE(__i, __n, int)

namespace at::cuda::detail {
constexpr int CUDA_NUM_THREADS = 1024;
int GET_BLOCKS(int64_t, int64_t = CUDA_NUM_THREADS);
} // namespace at::cuda::detail
