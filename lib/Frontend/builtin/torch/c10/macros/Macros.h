// The headers in this folder stand in for PyTorch's. They may declare less than
// those do, but never another type, layout or meaning for the same name.
#pragma once
#include <cstddef>
#include <cstdint>

#define C10_DEVICE __device__
#define C10_HOST __host__
#define C10_HOST_DEVICE __host__ __device__
#define C10_ALWAYS_INLINE __attribute__((always_inline)) inline
#define C10_LIKELY(__x) (__builtin_expect(static_cast<bool>(__x), 1))
#define C10_UNLIKELY(__x) (__builtin_expect(static_cast<bool>(__x), 0))
#define C10_RESTRICT __restrict
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(__n) __launch_bounds__((__n) <= 1024 ? (__n) : 256)
#define C10_LAUNCH_BOUNDS_2(__n, __blocks) C10_LAUNCH_BOUNDS_1(__n)
#define C10_API
#define TORCH_API
#define CUDA_KERNEL_ASSERT(__x)                                                \
  if (!(__x)) {                                                                \
    __assert_fail(#__x, __FILE__, __LINE__, __func__);                         \
  }

namespace c10 {
namespace cuda {}
} // namespace c10
namespace at {
using namespace c10;
namespace cuda {
using namespace c10::cuda;
}
} // namespace at
