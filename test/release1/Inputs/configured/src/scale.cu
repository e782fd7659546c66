#include <element.h>

__global__ void scale(Element *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}
void run(Element *x, int n) {
  scale<<<(n + THREADS - 1) / THREADS, THREADS>>>(x, n);
}
