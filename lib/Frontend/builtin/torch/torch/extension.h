#pragma once
#include <ATen/ATen.h>

namespace torch {
using namespace at;
using Dtype = ScalarType;
constexpr Dtype kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong,
                kFloat16 = kHalf, kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte,
                kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf,
                kF32 = kFloat, kF64 = kDouble;
namespace cuda {
bool is_available();
void synchronize(int64_t = -1);
} // namespace cuda

struct Library {
  template <class... _Ts> Library &def(_Ts...);
  template <class... _Ts> Library &impl(_Ts...);
};
} // namespace torch

namespace pybind11 {
struct module_ : torch::Library {
  std::string &doc();
};
using module = module_;
struct arg {
  explicit arg(const char *);
  template <class _T> arg operator=(_T) const;
};
} // namespace pybind11
namespace py = pybind11;

#define PYBIND11_MODULE(__name, __m) static void __launchfix_module(::pybind11::module_ &__m)
#define TORCH_LIBRARY(__name, __m) static void __launchfix_library_##__name(::torch::Library &__m)
#define TORCH_LIBRARY_FRAGMENT(__name, __m) TORCH_LIBRARY(__name##_fragment, __m)
#define TORCH_LIBRARY_IMPL(__name, __key, __m) TORCH_LIBRARY(__name##_##__key, __m)
#define TORCH_FN(__f) __f
