#include <cmath>
#include <cstddef>
#include "launchfix.cuh"

__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}
void oneItemEach(float *x, int n) { scale<<<launchfix::grid(scale, n),
                                            launchfix::block(scale, n)>>>(x, n); }
void onAStream(float *x, int n, size_t bytes, cudaStream_t stream) {
  scale<<<launchfix::grid(scale, n, launchfix::shared(bytes), launchfix::on(stream)),
          launchfix::block(scale, n, launchfix::shared(bytes), launchfix::on(stream)), bytes, stream>>>(x, n);
}
void fromAFloat(float *x, int n) {
  scale<<<launchfix::fits_float(n) ? launchfix::grid(scale, n) : dim3((int)ceil((float)n / 100)),
          launchfix::fits_float(n) ? launchfix::block(scale, n) : dim3(100)>>>(x, n);
}
void widerCount(float *x, long n) { scale<<<launchfix::grid(scale, int(n)),
                                            launchfix::block(scale, int(n))>>>(x, n); }

__global__ void clear(float *x, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
void unsignedGuard(float *x, int n) { clear<<<launchfix::grid(clear, size_t(n)),
                                              launchfix::block(clear, size_t(n))>>>(x, n); }

__global__ void negateOdd(float *x, int n) {
  int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + 1;
  if (i < n)
    x[i] = -x[i];
}
void everyOther(float *x, int n) { negateOdd<<<launchfix::grid(negateOdd, launchfix::range(1, n, 2)),
                                               launchfix::block(negateOdd, launchfix::range(1, n, 2))>>>(x, n); }

__global__ void negateFrom(float *x, int first, int n) {
  int i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = -x[i];
}
void aPart(float *x, int first, int n) {
  negateFrom<<<launchfix::grid(negateFrom, launchfix::range(first, n)),
               launchfix::block(negateFrom, launchfix::range(first, n))>>>(x, first, n);
}

__global__ void scaleRows(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[blockIdx.y * n + i] *= 2;
}
void aBatch(float *x, int n, int rows) {
  scaleRows<<<launchfix::grid(scaleRows, n, launchfix::blocks(rows)),
              launchfix::block(scaleRows, n, launchfix::blocks(rows))>>>(x, n);
}

__global__ void byColumn(float *x, int columns, int rows) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (c < columns && r < rows)
    x[c * rows + r] += 1;
}
void contiguousInY(float *x, int columns, int rows) {
  byColumn<<<launchfix::grid(byColumn, columns, rows, launchfix::along_y()),
             launchfix::block(byColumn, columns, rows, launchfix::along_y())>>>(x, columns, rows);
}

__global__ void byDepth(float *x, int w, int h, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int k = blockIdx.z * blockDim.z + threadIdx.z;
  if (i < w && j < h && k < d)
    x[(i * h + j) * d + k] += 1;
}
void contiguousInZ(float *x, int w, int h, int d) {
  byDepth<<<launchfix::grid(byDepth, w, h, d, launchfix::along_z()),
            launchfix::block(byDepth, w, h, d, launchfix::along_z())>>>(x, w, h, d);
}

template <class T> __global__ void fill(T *x, T value, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    x[i] = value;
}
void aStrideLoop(double *x, int n) { fill<<<launchfix::stride_grid(fill<double>, n),
                                            launchfix::stride_block(fill<double>, n)>>>(x, 1.0, n); }
int nextCount();
void aSideEffect(int *x) { [&](int n) { fill<<<launchfix::stride_grid(fill<int>, n),
    launchfix::stride_block(fill<int>, n)>>>(x, 1, n); }(nextCount()); }

__global__ void countSteps(unsigned *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x) {
    unsigned steps = 0;
    for (unsigned v = x[i]; v > 1; v = v % 2 ? 3 * v + 1 : v / 2)
      ++steps;
    x[i] = steps;
  }
}
void unevenWork(unsigned *x, int n) { countSteps<<<launchfix::stride_grid(countSteps, n, launchfix::uneven()),
    launchfix::stride_block(countSteps, n, launchfix::uneven())>>>(x, n); }

__global__ void add(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    out[i] += in[i];
}
void wasSerial(float *out, const float *in, int n) {
  add<<<launchfix::apart(n, out, in) ? launchfix::stride_grid(add, n) : dim3(1),
        launchfix::apart(n, out, in) ? launchfix::stride_block(add, n) : dim3(1)>>>(out, in, n);
}

__global__ void sum(unsigned *total, const unsigned *x, int n) {
  __shared__ unsigned part[128];
  unsigned mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    mine += x[i];
  part[threadIdx.x] = mine;
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(total, part[0]);
}
void aReduction(unsigned *total, const unsigned *x, int n) {
  sum<<<launchfix::stride_grid(sum, n, launchfix::fixed_block(128)), 128>>>(total, x, n);
}

__global__ void mark(int *x, int n) { const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return; x[i] = 1; }
void hadNoGuard(int *x, int n) { mark<<<launchfix::grid(mark, n), launchfix::block(mark, n)>>>(x, n); }

__global__ void increment(int *x, size_t n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    x[i] += 1;
}
void narrowerIndex(int *x, size_t n) { increment<<<launchfix::stride_grid(increment, int(n)),
    launchfix::stride_block(increment, int(n))>>>(x, n); }
