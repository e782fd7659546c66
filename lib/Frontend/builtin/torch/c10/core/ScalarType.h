#pragma once
#include <c10/util/Half.h>

namespace c10 {
template <class _T> struct alignas(2 * sizeof(_T)) complex {
  _T real_, imag_;
  C10_HOST_DEVICE complex(const _T & = _T(), const _T & = _T());
  C10_HOST_DEVICE _T real() const, imag() const;
  friend C10_HOST_DEVICE complex operator+(complex, complex),
      operator-(complex, complex), operator*(complex, complex),
      operator/(complex, complex), operator-(complex);
};

#define __LAUNCHFIX_SCALARS(_Each)                                             \
  _Each(Byte, 0, uint8_t) _Each(Char, 1, int8_t) _Each(Short, 2, int16_t)      \
  _Each(Int, 3, int) _Each(Long, 4, int64_t) _Each(Half, 5, Half)              \
  _Each(Float, 6, float) _Each(Double, 7, double)                              \
  _Each(ComplexFloat, 9, complex<float>)                                       \
  _Each(ComplexDouble, 10, complex<double>) _Each(Bool, 11, bool)              \
  _Each(BFloat16, 15, BFloat16)

#define __LAUNCHFIX_ENUMERATOR(_Name, __number, _T) _Name = __number,
enum class ScalarType : int8_t { __LAUNCHFIX_SCALARS(__LAUNCHFIX_ENUMERATOR) };

template <ScalarType> struct __scalar;
#define __LAUNCHFIX_SCALAR(_Name, __number, _T)                                \
  constexpr ScalarType k##_Name = ScalarType::_Name;                           \
  template <> struct __scalar<k##_Name> { using __value = _T; };
__LAUNCHFIX_SCALARS(__LAUNCHFIX_SCALAR)

const char *toString(ScalarType);
size_t elementSize(ScalarType);
bool isFloatingType(ScalarType);
} // namespace c10
