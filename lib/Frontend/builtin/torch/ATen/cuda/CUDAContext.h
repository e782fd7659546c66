#pragma once
#include <c10/core/TensorOptions.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>

namespace c10::cuda {
class CUDAStream {
  int64_t __device, __id;

public:
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1), getDefaultCUDAStream(DeviceIndex = -1),
    getStreamFromPool(bool = false, DeviceIndex = -1);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex), device_synchronize();
DeviceIndex current_device(), device_count();

#define __LAUNCHFIX_GUARD(_Name)                                               \
  struct _Name {                                                               \
    explicit _Name(__operand = {});                                                \
    ~_Name();                                                                  \
  };
__LAUNCHFIX_GUARD(CUDAGuard) __LAUNCHFIX_GUARD(CUDAStreamGuard) __LAUNCHFIX_GUARD(OptionalCUDAGuard)
} // namespace c10::cuda

namespace at::cuda {
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
cublasHandle_t getCurrentCUDABlasHandle();
int warp_size();
} // namespace at::cuda

#define C10_CUDA_CHECK(__x) do { TORCH_CHECK((__x) == cudaSuccess) } while (false)
#define AT_CUDA_CHECK(__x) C10_CUDA_CHECK(__x)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
