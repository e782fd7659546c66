#pragma once
#include <c10/util/Half.h>

#define __LAUNCHFIX_ATOMIC(_T)                                                 \
  __device__ _T gpuAtomicAdd(_T *, _T), gpuAtomicMax(_T *, _T), gpuAtomicMin(_T *, _T); \
  __device__ void gpuAtomicAddNoReturn(_T *, _T);
__LAUNCHFIX_ATOMIC(at::BFloat16) __LAUNCHFIX_ATOMIC(at::Half) __LAUNCHFIX_ATOMIC(double)
__LAUNCHFIX_ATOMIC(float) __LAUNCHFIX_ATOMIC(int32_t)

#define __LAUNCHFIX_ADD(_T)                                                    \
  __device__ void atomicAdd(_T *, _T), gpuAtomicAdd(_T *, _T), gpuAtomicAddNoReturn(_T *, _T);
__LAUNCHFIX_ADD(bool) __LAUNCHFIX_ADD(int8_t) __LAUNCHFIX_ADD(int16_t) __LAUNCHFIX_ADD(int64_t)
__LAUNCHFIX_ADD(uint8_t)
__device__ at::BFloat16 atomicAdd(at::BFloat16 *, at::BFloat16);
__device__ at::Half atomicAdd(at::Half *, at::Half);
