// What the built-in declarations must have in common with PyTorch's own. To
// check it against a release, compile it with nvcc and that release's headers.
#include <ATen/AccumulateType.h>
#include <ATen/OpMathType.h>
#include <ATen/ceil_div.h>
#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/detail/KernelUtils.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/extension.h>

#define IS(Type, ...) static_assert(std::is_same_v<Type, decltype(__VA_ARGS__)>)
template <class A, class B> constexpr bool same = std::is_same_v<A, B>;

void types(const torch::Tensor &x, at::Half h, at::BFloat16 b) {
  IS(int64_t, x.numel());
  IS(int64_t, x.size(0));
  IS(int64_t, x.stride(0));
  IS(int64_t, x.dim());
  IS(int64_t, x.element_size());
  IS(int64_t, x.storage_offset());
  IS(size_t, x.nbytes());
  IS(size_t, x.itemsize());
  IS(size_t, x.sizes().size());
  IS(const int64_t &, x.sizes()[0]);
  IS(int8_t, x.get_device());
  IS(float *, x.data_ptr<float>());
  IS(const float *, x.const_data_ptr<float>());
  IS(int, x.packed_accessor32<float, 2>().size(0));
  IS(int64_t, x.packed_accessor64<float, 2>().stride(0));
  IS(at::Tensor, x.contiguous().view({-1, 2}).sum(0).t());
  IS(at::Tensor &, x.zero_());
  IS(at::Half, h * h);
  IS(at::Half, 2 * h);
  IS(at::BFloat16, b + int64_t(2));
  IS(float, h / 2.f);
  IS(double, 2. - b);
  IS(int, at::ceil_div(1, 2));
  IS(int, at::cuda::detail::GET_BLOCKS(1));
  IS(cudaStream_t, at::cuda::getCurrentCUDAStream().stream());
  static_assert(at::cuda::detail::CUDA_NUM_THREADS == 1024 && C10_WARP_SIZE == 32);
  static_assert(sizeof(at::Half) == 2 && sizeof(c10::complex<double>) == 16);
  static_assert(sizeof(at::PackedTensorAccessor32<float, 3>) == 32);
  static_assert(int(at::kBFloat16) == 15 && int(at::kBool) == 11 && int(torch::kInt64) == 4);
  static_assert(same<at::acc_type<at::Half, true>, float> && same<at::acc_type<float, false>, double> &&
                same<at::acc_type<int, true>, int64_t> && same<at::opmath_type<at::BFloat16>, float>);
  static_assert(std::is_trivially_destructible_v<at::cuda::CUDAStream> &&
                !std::is_trivially_destructible_v<at::Tensor>);
}

template <class T> __global__ void total(const T *x, T *sum, int n) {
  CUDA_KERNEL_LOOP(i, n) {
    CUDA_KERNEL_ASSERT(i >= 0);
    gpuAtomicAdd(sum, x[i]);
  }
}

torch::Tensor run(torch::Tensor x) {
  TORCH_CHECK(x.dtype() == torch::kFloat32 && x.device().is_cuda() && x.sizes() == x.sizes(), "no: ", x.sizes());
  AT_ASSERTM(x.is_contiguous(), "x has gaps");
  at::TensorArg named{x, "x", 1};
  at::CheckedFrom caller = "run";
  at::checkAllSameGPU(caller, {named, named});
  const at::cuda::OptionalCUDAGuard guard(device_of(x));
  auto sum = torch::zeros({1}, torch::TensorOptions().dtype(x.dtype()).device(torch::kCUDA, 0));
  auto other = at::empty({x.size(0), 3}, at::device(x.device()).dtype(at::kInt));
  auto joined = torch::cat({x, sum * 2 + x[0]}, 0).to(torch::kHalf);
  const int n = x.numel();
  AT_DISPATCH_ALL_TYPES_AND2(at::kHalf, at::ScalarType::BFloat16, x.scalar_type(), "total", [&] {
    total<scalar_t><<<at::cuda::detail::GET_BLOCKS(n), at::cuda::detail::CUDA_NUM_THREADS>>>(
        x.const_data_ptr<scalar_t>(), sum.mutable_data_ptr<scalar_t>(), n);
  });
  AT_DISPATCH_INDEX_TYPES(x.scalar_type(), "index", [&] { static_assert(sizeof(index_t) >= 4); });
  AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(x.scalar_type(), "any", [&] { scalar_t(1) * scalar_t(2); });
  AT_CUDA_CHECK(cudaGetLastError());
  return sum;
}

TORCH_LIBRARY(example, m) { m.def("run(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(example, CUDA, m) { m.impl("run", &run); }
