#pragma once
#include <c10/macros/Macros.h>

namespace at {
template <class _T> C10_HOST_DEVICE _T ceil_div(_T, _T);
template <class _T> C10_HOST_DEVICE _T round_up(_T, _T);
} // namespace at
