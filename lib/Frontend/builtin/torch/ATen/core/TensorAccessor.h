// Lower/LowerTorch.cpp finds the three fields by their names.
#pragma once
#include <c10/macros/Macros.h>
#include <type_traits>

namespace at {
template <class _T> struct DefaultPtrTraits { using PtrType = _T *; };
template <class _T> struct RestrictPtrTraits { using PtrType = _T *__restrict__; };

#define __LAUNCHFIX_ACCESSOR(_Name, _Lengths)                                  \
  template <class _T, size_t _N, template <class> class _Traits = DefaultPtrTraits, \
            class _Index = int64_t>                                            \
  class _Name {                                                                \
    using _Row = TensorAccessor<_T, _N - 1, _Traits, _Index>;                  \
    typename _Traits<_T>::PtrType data_;                                       \
    _Lengths sizes_, strides_;                                                 \
                                                                               \
  public:                                                                      \
    C10_HOST_DEVICE _Name(_T *, const _Index *, const _Index *);               \
    C10_HOST_DEVICE _Index size(_Index) const, stride(_Index) const;           \
    C10_HOST_DEVICE _T *data() const;                                          \
    C10_HOST_DEVICE std::conditional_t<_N == 1, _T &, _Row> operator[](_Index); \
    C10_HOST_DEVICE std::conditional_t<_N == 1, const _T &, const _Row>        \
    operator[](_Index) const;                                                  \
  };
__LAUNCHFIX_ACCESSOR(TensorAccessor, std::add_pointer_t<const _Index>)
__LAUNCHFIX_ACCESSOR(GenericPackedTensorAccessor, std::remove_cv_t<_Index[_N]>)

template <class _T, size_t _N, template <class> class _Traits = DefaultPtrTraits, class _Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<_T, _N, _Traits, _Index>;
template <class _T, size_t _N, template <class> class _Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<_T, _N, _Traits, int32_t>;
template <class _T, size_t _N, template <class> class _Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<_T, _N, _Traits, int64_t>;
} // namespace at
