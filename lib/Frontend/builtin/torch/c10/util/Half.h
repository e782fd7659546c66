#pragma once
#include <c10/macros/Macros.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <limits>
#include <type_traits>

#define __LAUNCHFIX_MIXED(_T, __op)                                            \
  C10_HOST_DEVICE _T operator __op(const _T &, const _T &),                    \
      &operator __op##=(_T &, const _T &), operator __op(_T, int),             \
      operator __op(int, _T), operator __op(_T, int64_t),                      \
      operator __op(int64_t, _T);                                              \
  C10_HOST_DEVICE float operator __op(_T, float), operator __op(float, _T),    \
      &operator __op##=(float &, const _T &);                                  \
  C10_HOST_DEVICE double operator __op(_T, double), operator __op(double, _T);

// PyTorch compares as floats. Its flags remove the toolkit's operators, which
// would be as good a match. As templates, these leave mixed operands alone.
#define __LAUNCHFIX_COMPARE(_T, __op)                                          \
  template <class _U, std::enable_if_t<std::is_same<_U, _T>::value, int> = 0>  \
  C10_HOST_DEVICE bool operator __op(_U, _U);

#define __LAUNCHFIX_TORCH_FLOAT(_T, _Native, __explicit)                       \
  namespace c10 {                                                              \
  struct alignas(2) _T {                                                       \
    unsigned short x;                                                          \
    _T() = default;                                                            \
    C10_HOST_DEVICE _T(float);                                                 \
    C10_HOST_DEVICE _T(const _Native &);                                       \
    C10_HOST_DEVICE operator float() const;                                    \
    __explicit C10_HOST_DEVICE operator _Native() const;                       \
  };                                                                           \
  __LAUNCHFIX_MIXED(_T, +)                                                     \
  __LAUNCHFIX_MIXED(_T, -)                                                     \
  __LAUNCHFIX_MIXED(_T, *)                                                     \
  __LAUNCHFIX_MIXED(_T, /)                                                     \
  __LAUNCHFIX_COMPARE(_T, <)                                                   \
  __LAUNCHFIX_COMPARE(_T, <=)                                                  \
  __LAUNCHFIX_COMPARE(_T, >)                                                   \
  __LAUNCHFIX_COMPARE(_T, >=)                                                  \
  __LAUNCHFIX_COMPARE(_T, ==)                                                  \
  __LAUNCHFIX_COMPARE(_T, !=)                                                  \
  C10_HOST_DEVICE _T operator-(const _T &);                                    \
  __device__ _T __ldg(const _T *);                                             \
  }                                                                            \
  template <> struct std::numeric_limits<c10::_T> {                            \
    C10_HOST_DEVICE static c10::_T epsilon(), infinity(), lowest(), max(),     \
        min(), quiet_NaN();                                                    \
  };

__LAUNCHFIX_TORCH_FLOAT(Half, __half, )
__LAUNCHFIX_TORCH_FLOAT(BFloat16, __nv_bfloat16, explicit)
