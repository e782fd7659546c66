#include <cstddef>
__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}
void run(float *x, int n) {
  scale<<<n, 1>>>(x, n);
}
