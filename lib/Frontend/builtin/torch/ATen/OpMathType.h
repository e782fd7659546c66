#pragma once
#include <c10/util/Half.h>
#include <type_traits>

namespace at {
template <class _T>
using opmath_type = std::conditional_t<
    std::is_same_v<_T, Half> || std::is_same_v<_T, BFloat16>, float, _T>;
template <class _T, bool _IsCuda>
using acc_type = std::conditional_t<
    std::is_integral_v<_T> && !std::is_same_v<_T, bool>, int64_t,
    std::conditional_t<std::is_same_v<_T, float> && !_IsCuda, double, opmath_type<_T>>>;
} // namespace at
