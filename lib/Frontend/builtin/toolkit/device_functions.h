// The device functions that Clang takes from a toolkit.
#pragma once

extern "C" {
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
__device__ void free(void *) __attribute__((nothrow));
__device__ void *malloc(size_t) __attribute__((nothrow));
__device__ int printf(const char *, ...);
}
namespace std {
using ::free;
using ::malloc;
} // namespace std

#define __LAUNCHFIX_ATOMIC(__name, _T, ...)                                    \
  __device__ _T __name(_T *, __VA_ARGS__);                                     \
  __device__ _T __name##_block(_T *, __VA_ARGS__);                             \
  __device__ _T __name##_system(_T *, __VA_ARGS__);
#define __LAUNCHFIX_INTEGER_ATOMICS(_T)                                        \
  __LAUNCHFIX_ATOMIC(atomicAdd, _T, _T)                                        \
  __LAUNCHFIX_ATOMIC(atomicAnd, _T, _T)                                        \
  __LAUNCHFIX_ATOMIC(atomicCAS, _T, _T, _T)                                    \
  __LAUNCHFIX_ATOMIC(atomicExch, _T, _T)                                       \
  __LAUNCHFIX_ATOMIC(atomicMax, _T, _T)                                        \
  __LAUNCHFIX_ATOMIC(atomicMin, _T, _T)                                        \
  __LAUNCHFIX_ATOMIC(atomicOr, _T, _T)                                         \
  __LAUNCHFIX_ATOMIC(atomicSub, _T, _T)                                        \
  __LAUNCHFIX_ATOMIC(atomicXor, _T, _T)
__LAUNCHFIX_INTEGER_ATOMICS(int)
__LAUNCHFIX_INTEGER_ATOMICS(unsigned)
__LAUNCHFIX_INTEGER_ATOMICS(long long)
__LAUNCHFIX_INTEGER_ATOMICS(unsigned long long)
__LAUNCHFIX_ATOMIC(atomicAdd, float, float)
#ifndef __SM_60_ATOMIC_FUNCTIONS_HPP__
__LAUNCHFIX_ATOMIC(atomicAdd, double, double)
#endif
__LAUNCHFIX_ATOMIC(atomicCAS, unsigned short, unsigned short, unsigned short)
__LAUNCHFIX_ATOMIC(atomicDec, unsigned, unsigned)
__LAUNCHFIX_ATOMIC(atomicExch, float, float)
__LAUNCHFIX_ATOMIC(atomicInc, unsigned, unsigned)
#undef __LAUNCHFIX_INTEGER_ATOMICS
#undef __LAUNCHFIX_ATOMIC

#define __LAUNCHFIX_MIN_MAX(_A, _B)                                            \
  __device__ decltype((_A)0 + (_B)0) min(_A, _B);                              \
  __device__ decltype((_A)0 + (_B)0) max(_A, _B);
#define __LAUNCHFIX_MIXED(_A, _B)                                              \
  __LAUNCHFIX_MIN_MAX(_A, _B) __LAUNCHFIX_MIN_MAX(_B, _A) __LAUNCHFIX_MIN_MAX(_B, _B)
__LAUNCHFIX_MIXED(int, unsigned)
__LAUNCHFIX_MIXED(long, unsigned long)
__LAUNCHFIX_MIXED(long long, unsigned long long)
__LAUNCHFIX_MIXED(float, double)
__LAUNCHFIX_MIN_MAX(long, long)
__LAUNCHFIX_MIN_MAX(long long, long long)
__LAUNCHFIX_MIN_MAX(float, float)
#undef __LAUNCHFIX_MIXED
#undef __LAUNCHFIX_MIN_MAX

__device__ float cospi(float), erfcinv(float), erfinv(float), exp10(float),
    normcdf(float), normcdfinv(float), rcbrt(float), rsqrt(float), sinpi(float);
__device__ void sincos(float, float *, float *), sincospi(float, float *, float *);
template <class = void> double rsqrt(double);
template <class = void> float rsqrtf(float);

template <class _T> __device__ unsigned __match_any_sync(unsigned, _T);
template <class _T> __device__ unsigned __match_all_sync(unsigned, _T, int *);
__device__ int __dp4a(int, int, int);
__device__ unsigned __dp4a(unsigned, unsigned, unsigned);
__device__ size_t __cvta_generic_to_shared(const void *);
__device__ unsigned __isShared(const void *);
__device__ void __nanosleep(unsigned);
