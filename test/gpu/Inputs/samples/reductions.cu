// Integer results that a stride loop leaves, and that warps then combine.

#include "sample.h"
#include <initializer_list>
#include <limits.h>

#define EACH(i, n)                                                             \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n);                 \
       i += blockDim.x * gridDim.x)

__global__ void count_large(const float *x, int n, int *result) {
  int count = 0;
  EACH(i, n) if (x[i] > 100) count++;
  if (count > 0)
    atomicAdd(result, count);
}

__global__ void least(const float *x, int n, int *result) {
  int best = INT_MAX;
  EACH(i, n) best = min(best, (int)x[i] + i % 7);
  if (best != INT_MAX)
    atomicMin(result, best);
}

__global__ void most(const float *x, int n, int *result) {
  __shared__ int of_block;
  if (threadIdx.x == 0)
    of_block = 0;
  __syncthreads();
  int best = 0;
  EACH(i, n) best = max(best, (int)x[i] * (i % 1000));
  atomicMax(&of_block, best);
  __syncthreads();
  if (threadIdx.x == 0)
    atomicMax(result, of_block);
}

__global__ void sum_by_halves(const float *x, int n, int *result) {
  int sum = 0;
  EACH(i, n) sum += (int)x[i];
  for (int gap = 1; gap < 16; gap *= 2) {
    int other = __shfl_up_sync(0xffffffff, sum, gap, 16);
    if (threadIdx.x % 16 >= gap)
      sum += other;
  }
  if (threadIdx.x % 16 == 15)
    atomicAdd(result, sum);
}

__global__ void any_zero(const float *x, int n, int *result) {
  bool found = false;
  EACH(i, n) if (x[i] == 0) found = true;
  if (found)
    *result = 1;
}

void run(int n) {
  float *x = filled(n), *results = filled(5);
  int *at = (int *)results;
  const int start[5] = {0, INT_MAX, 0, 0, 0};
  cudaMemcpy(at, start, sizeof start, cudaMemcpyHostToDevice);
  count_large<<<4, 64>>>(x, n, at);
  least<<<4, 64>>>(x, n, at + 1);
  most<<<4, 64>>>(x, n, at + 2);
  sum_by_halves<<<4, 64>>>(x, n, at + 3);
  any_zero<<<4, 64>>>(x, n, at + 4);
  show(results, 5);
  cudaFree(x);
}

int main(int argc, char **) {
  for (int n : {0, 1, 100, 4097, 3000001})
    run(n * argc);
}
