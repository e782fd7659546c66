#pragma once
#include <ATen/Dispatch.h>
#include <ATen/core/TensorAccessor.h>
#include <c10/core/TensorOptions.h>

// The operations that are both methods and functions, and give one tensor.
#define __LAUNCHFIX_OPERATIONS(_Do) \
  _Do(abs) _Do(add) _Do(all) _Do(any) _Do(argmax) _Do(argmin) _Do(argsort) _Do(bmm) _Do(clamp) \
  _Do(clamp_max) _Do(clamp_min) _Do(clone) _Do(cos) _Do(cumsum) _Do(detach) _Do(div) _Do(dot) \
  _Do(eq) _Do(exp) _Do(flatten) _Do(flip) _Do(floor) _Do(gather) _Do(ge) _Do(gt) _Do(index_select) \
  _Do(le) _Do(log) _Do(log_softmax) _Do(lt) _Do(masked_select) _Do(matmul) _Do(mean) _Do(mm) \
  _Do(mul) _Do(narrow) _Do(ne) _Do(neg) _Do(nonzero) _Do(norm) _Do(permute) _Do(pow) _Do(prod) \
  _Do(relu) _Do(repeat_interleave) _Do(reshape) _Do(select) _Do(sigmoid) _Do(sin) _Do(slice) \
  _Do(softmax) _Do(sqrt) _Do(squeeze) _Do(sub) _Do(sum) _Do(t) _Do(tanh) _Do(transpose) _Do(tril) \
  _Do(triu) _Do(unsqueeze)

namespace at {
struct DeprecatedTypeProperties {
  ScalarType scalarType() const;
  bool is_cuda() const;
  operator ScalarType() const;
  bool operator==(const DeprecatedTypeProperties &) const;
};

class Tensor {
  void *__impl;

public:
  Tensor();
  Tensor(const Tensor &);
  Tensor &operator=(const Tensor &);
  Tensor &operator=(const Scalar &) &&;
  ~Tensor();

  int64_t dim() const, element_size() const, ndimension() const, numel() const,
      size(int64_t) const, storage_offset() const, stride(int64_t) const;
  size_t itemsize() const, nbytes() const;
  IntArrayRef sizes() const, strides() const;
  bool defined() const, is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const,
      is_cpu() const, is_cuda() const, is_floating_point() const,
      is_same_size(const Tensor &) const, is_sparse() const, requires_grad() const;
  ScalarType scalar_type() const;
  caffe2::TypeMeta dtype() const;
  DeprecatedTypeProperties &type() const;
  Device device() const;
  DeviceIndex get_device() const;
  Layout layout() const;
  MemoryFormat suggest_memory_format() const;
  TensorOptions options() const;

  void *data_ptr() const, *mutable_data_ptr() const;
  const void *const_data_ptr() const;
  template <class _T> _T *data() const;
  template <class _T> _T *data_ptr() const;
  template <class _T> _T *mutable_data_ptr() const;
  template <class _T> const _T *const_data_ptr() const;
  template <class _T> _T item() const;
  Scalar item() const;

  template <class _T, size_t _N> TensorAccessor<_T, _N> accessor() const &;
  template <class _T, size_t _N, template <class> class _Traits = DefaultPtrTraits>
  PackedTensorAccessor32<_T, _N, _Traits> packed_accessor32() const &;
  template <class _T, size_t _N, template <class> class _Traits = DefaultPtrTraits>
  PackedTensorAccessor64<_T, _N, _Traits> packed_accessor64() const &;
  template <class _T, size_t _N, template <class> class _Traits = DefaultPtrTraits, class _Index = int64_t>
  PackedTensorAccessor<_T, _N, _Traits, _Index> packed_accessor() const &;

#define __LAUNCHFIX_METHOD(__name) Tensor __name(__LAUNCHFIX_ANY) const;
#define __LAUNCHFIX_IN_PLACE(__name) Tensor &__name(__LAUNCHFIX_ANY) const;
  __LAUNCHFIX_OPERATIONS(__LAUNCHFIX_METHOD)
#define __LAUNCHFIX_METHODS(_Do) \
  _Do(contiguous) _Do(cpu) _Do(cuda) _Do(expand) _Do(expand_as) _Do(index) _Do(new_empty) \
  _Do(new_full) _Do(new_ones) _Do(new_zeros) _Do(repeat) _Do(to) _Do(toType) _Do(type_as) _Do(view) \
  _Do(view_as)
  __LAUNCHFIX_METHODS(__LAUNCHFIX_METHOD)
#define __LAUNCHFIX_CHANGES(_Do) \
  _Do(add_) _Do(addmm_) _Do(clamp_) _Do(copy_) _Do(div_) _Do(fill_) _Do(index_put_) \
  _Do(masked_fill_) _Do(mul_) _Do(normal_) _Do(resize_) _Do(resize_as_) _Do(squeeze_) _Do(sub_) \
  _Do(transpose_) _Do(uniform_) _Do(unsqueeze_) _Do(zero_)
  __LAUNCHFIX_CHANGES(__LAUNCHFIX_IN_PLACE)
  Tensor max() const, min() const, operator-() const, operator[](__operand) const;
  Tensor &operator+=(__operand), &operator-=(__operand), &operator*=(__operand), &operator/=(__operand);
  std::tuple<Tensor, Tensor> max(int64_t, bool = false) const, min(int64_t, bool = false) const,
      sort(__LAUNCHFIX_ANY) const, topk(__LAUNCHFIX_ANY) const;
  std::vector<Tensor> chunk(__LAUNCHFIX_ANY) const, split(__LAUNCHFIX_ANY) const;
};
using TensorList = ArrayRef<Tensor>;

#define __LAUNCHFIX_FUNCTION(__name) Tensor __name(const Tensor &, __LAUNCHFIX_ANY);
#define __LAUNCHFIX_FACTORY(__name) Tensor __name(__operand, __LAUNCHFIX_ANY);
__LAUNCHFIX_OPERATIONS(__LAUNCHFIX_FUNCTION)
#define __LAUNCHFIX_FUNCTIONS(_Do) \
  _Do(addmm) _Do(empty_like) _Do(full_like) _Do(ones_like) _Do(rand_like) _Do(randn_like) _Do(where) \
  _Do(zeros_like)
__LAUNCHFIX_FUNCTIONS(__LAUNCHFIX_FUNCTION)
#define __LAUNCHFIX_FACTORIES(_Do) \
  _Do(arange) _Do(cat) _Do(empty) _Do(empty_strided) _Do(eye) _Do(from_blob) _Do(full) _Do(linspace) \
  _Do(ones) _Do(rand) _Do(randint) _Do(randn) _Do(randperm) _Do(stack) _Do(tensor) _Do(zeros)
__LAUNCHFIX_FACTORIES(__LAUNCHFIX_FACTORY)
int64_t numel(const Tensor &);
optional<Device> device_of(const Tensor &);
Tensor max(const Tensor &), min(const Tensor &);
std::ostream &operator<<(std::ostream &, const Tensor &);

#define __LAUNCHFIX_TENSOR_OPERATOR(__op)                                      \
  Tensor operator __op(const Tensor &, const Tensor &),                        \
      operator __op(const Tensor &, const Scalar &),                           \
      operator __op(const Scalar &, const Tensor &);
__LAUNCHFIX_TENSOR_OPERATOR(+) __LAUNCHFIX_TENSOR_OPERATOR(-) __LAUNCHFIX_TENSOR_OPERATOR(*)
__LAUNCHFIX_TENSOR_OPERATOR(/) __LAUNCHFIX_TENSOR_OPERATOR(<) __LAUNCHFIX_TENSOR_OPERATOR(>)
__LAUNCHFIX_TENSOR_OPERATOR(<=) __LAUNCHFIX_TENSOR_OPERATOR(>=) __LAUNCHFIX_TENSOR_OPERATOR(==)
__LAUNCHFIX_TENSOR_OPERATOR(!=)

struct NoGradGuard {
  NoGradGuard();
  ~NoGradGuard();
};
} // namespace at

#include <ATen/TensorUtils.h>
