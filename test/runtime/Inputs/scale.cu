#include "launchfix.cuh"

__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}

extern "C" void run(float *x, int n) {
  scale<<<launchfix::grid(scale, n), launchfix::block(scale, n)>>>(x, n);
}
