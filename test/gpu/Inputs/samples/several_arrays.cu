// Loops over different ranges, and pointers in a struct that may overlap.

#include "sample.h"
#include <initializer_list>

struct Pair {
  float *to;
  const float *from;
};

__global__ void twice(float *x, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int step = blockDim.x * gridDim.x;
  for (int i = first; i < n / 4; i += step) {
    float4 v = ((float4 *)x)[i];
    ((float4 *)x)[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
  }
  for (int i = n / 4 * 4 + first; i < n; i += step)
    x[i] *= 2;
}

__global__ void bump(float *x, float *y, int n, int m) {
  for (int i = 0; i < n; i++)
    x[i] += 1;
  for (int i = 0; i < m; i++)
    y[i] += 2;
}

__global__ void add(Pair arrays, int n) {
  for (int i = 0; i < n; i++)
    arrays.to[i] += arrays.from[i];
}

const float *volatile source;

void run(int n, int m) {
  float *x = filled(n + 1), *y = filled(m);
  twice<<<4, 64>>>(x, n);
  bump<<<1, 1>>>(x, y, n, m);
  // Each item needs the one before, so the launch must keep its one thread.
  source = x;
  Pair arrays = {x + 1, source};
  add<<<1, 1>>>(arrays, n);
  source = y;
  arrays.from = source;
  add<<<1, 1>>>(arrays, n < m ? n : m);
  show(x, n + 1);
  show(y, m);
}

int main(int argc, char **) {
  for (int n : {0, 3, 1001, 300002})
    for (int m : {0, 77, 500000})
      run(n * argc, m * argc);
}
