#pragma once
#include <algorithm>
#include <array>
#include <c10/core/ScalarType.h>
#include <c10/util/Exception.h>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

namespace at {
class Tensor;
}
namespace c10 {
using std::nullopt;
using std::optional;

// Any argument of a function whose result says nothing of a launch. It takes a
// copy, so that the caller's variable does not escape.
struct __operand {
  __operand(const at::Tensor &);
  template <class... _Ts> __operand(_Ts...);
};
#define __LAUNCHFIX_ANY                                                        \
  ::c10::__operand = {}, ::c10::__operand = {}, ::c10::__operand = {}, ::c10::__operand = {}, ::c10::__operand = {}

template <class _T> class ArrayRef {
  const _T *__data;
  size_t __size;

public:
  ArrayRef();
  ArrayRef(const _T &);
  ArrayRef(const _T *, size_t);
  ArrayRef(const std::vector<_T> &);
  ArrayRef(const std::initializer_list<_T> &);
  const _T *begin() const, *end() const, *data() const;
  const _T &operator[](size_t) const, &at(size_t) const, &back() const, &front() const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<_T> vec() const;
  friend bool operator==(ArrayRef, ArrayRef), operator!=(ArrayRef, ArrayRef);
};
using IntArrayRef = ArrayRef<int64_t>;
template <class _T> std::vector<_T> irange(_T);

enum class DeviceType : int8_t { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
enum class Layout : int8_t { Strided };
constexpr Layout kStrided = Layout::Strided;
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

using DeviceIndex = int8_t;
struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string &);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cpu() const, is_cuda() const;
  bool operator==(const Device &) const, operator!=(const Device &) const;
};
struct DeviceGuard {
  explicit DeviceGuard(Device);
  ~DeviceGuard();
};
struct OptionalDeviceGuard {
  explicit OptionalDeviceGuard(__operand);
  ~OptionalDeviceGuard();
};

struct Scalar {
  template <class _T, class = std::enable_if_t<std::is_arithmetic_v<_T>>> Scalar(_T);
  ~Scalar();
  template <class _T> _T to() const;
  double toDouble() const;
  float toFloat() const;
  int toInt() const;
  int64_t toLong() const;
  bool toBool() const;
};
} // namespace c10

namespace caffe2 {
struct TypeMeta {
  c10::ScalarType toScalarType() const;
  size_t itemsize() const;
  friend bool operator==(TypeMeta, TypeMeta), operator==(TypeMeta, c10::ScalarType),
      operator!=(TypeMeta, TypeMeta), operator!=(TypeMeta, c10::ScalarType);
};
} // namespace caffe2

namespace c10 {
struct TensorOptions {
  template <class... _Ts> TensorOptions(_Ts...);
  TensorOptions device(__operand, __operand = {}) const, dtype(__operand) const, layout(__operand) const,
      memory_format(__operand) const, pinned_memory(__operand) const, requires_grad(__operand) const;
  Device device() const;
  caffe2::TypeMeta dtype() const;
};
TensorOptions device(Device), dtype(ScalarType), dtype(caffe2::TypeMeta);
} // namespace c10
