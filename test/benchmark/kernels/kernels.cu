// The benchmark's input: kernels with poor launches, as people write them.
// a and b hold values in (0, 1], and keys holds random bits.

#include "Work.h"

// One item per thread.

__global__ void saxpy(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = 0.5f * y[i] + x[i];
}
void run_saxpy(WORK) { saxpy<<<nx, 1, 0, stream>>>(a, out, nx); }

__global__ void fill(float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = i;
}
void run_fill(WORK) { fill<<<(nx + 31) / 32, 32, 0, stream>>>(out, nx); }

__global__ void gather(const float *x, const unsigned *at, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = x[at[i] % n];
}
void run_gather(WORK) {
  gather<<<(nx + 49) / 50, 50, 0, stream>>>(a, keys, out, nx);
}

__global__ void trig(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float v = x[i];
    for (int k = 0; k < 16; ++k)
      v = sinf(v) + expf(-v);
    y[i] = v;
  }
}
void run_trig(WORK) { trig<<<(nx + 99) / 100, 100, 0, stream>>>(a, out, nx); }

__global__ void registers(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float v[72];
#pragma unroll
  for (int k = 0; k < 72; ++k)
    v[k] = x[i] + k;
#pragma unroll 1
  for (int pass = 0; pass < 4; ++pass)
#pragma unroll
    for (int k = 0; k < 72; ++k)
      v[k] = v[k] * 0.5f + v[(k + 7) % 72] * 0.25f;
  float sum = 0;
#pragma unroll
  for (int k = 0; k < 72; ++k)
    sum += v[k];
  y[i] = sum;
}
void run_registers(WORK) {
  registers<<<(nx + 49) / 50, 50, 0, stream>>>(a, out, nx);
}

__global__ void collatz(const unsigned *start, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    unsigned v = start[i] % 1000 + 1;
    int steps = 0;
    while (v != 1) {
      v = v % 2 ? 3 * v + 1 : v / 2;
      ++steps;
    }
    y[i] = steps;
  }
}
void run_collatz(WORK) {
  collatz<<<(nx + 9) / 10, 10, 0, stream>>>(keys, out, nx);
}

__global__ void black_scholes(const float *spot, const float *years, float *y,
                              int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float s = 50 + 100 * spot[i], t = years[i], spread = 0.3f * sqrtf(t);
    float d = (logf(s / 100) + 0.065f * t) / spread;
    y[i] = s * normcdff(d) - 100 * expf(-0.02f * t) * normcdff(d - spread);
  }
}
void run_black_scholes(WORK) {
  black_scholes<<<(nx + 499) / 500, 500, 0, stream>>>(a, b, out, nx);
}

__global__ void sparse_rows(const float *x, const unsigned *row, float *y,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int length = row[i] % 64 == 0 ? 48 : row[i] % 8;
    float sum = 0;
    for (int k = 0; k < length; ++k)
      sum += x[(i + 97 * k) % n];
    y[i] = sum;
  }
}
void run_sparse_rows(WORK) {
  sparse_rows<<<(nx + 31) / 32, 32, 0, stream>>>(a, keys, out, nx);
}

// Two and three dimensions.

__global__ void blur(const float *x, float *y, int w, int h) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (c < w && r < h) {
    float sum = 0;
    for (int dr = -1; dr <= 1; ++dr)
      for (int dc = -1; dc <= 1; ++dc)
        if (r + dr >= 0 && r + dr < h && c + dc >= 0 && c + dc < w)
          sum += x[(r + dr) * w + c + dc];
    y[r * w + c] = sum / 9;
  }
}
void run_blur(WORK) {
  dim3 block(10, 10), grid((nx + 9) / 10, (ny + 9) / 10);
  blur<<<grid, block, 0, stream>>>(a, out, nx, ny);
}

__global__ void add_by_rows(const float *p, const float *q, float *y, int rows,
                            int columns) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  int c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < columns)
    y[r * columns + c] = p[r * columns + c] + q[r * columns + c];
}
void run_add_by_rows(WORK) {
  dim3 block(5, 5), grid((nx + 4) / 5, (ny + 4) / 5);
  add_by_rows<<<grid, block, 0, stream>>>(a, b, out, nx, ny);
}

__global__ void multiply(const float *p, const float *q, float *y, int w,
                         int h) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (c < w && r < h) {
    float sum = 0;
    for (int k = 0; k < 24; ++k)
      sum += p[r * 24 + k] * q[k * w + c];
    y[r * w + c] = sum;
  }
}
void run_multiply(WORK) {
  multiply<<<dim3(nx, ny), 1, 0, stream>>>(a, b, out, nx, ny);
}

__global__ void mandelbrot(float *y, int w, int h) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  int r = blockIdx.y * blockDim.y + threadIdx.y;
  if (c >= w || r >= h)
    return;
  float cr = 3.0f * c / w - 2, ci = 2.0f * r / h - 1, zr = 0, zi = 0;
  int steps = 0;
  while (steps < 200 && zr * zr + zi * zi < 4) {
    float next = zr * zr - zi * zi + cr;
    zi = 2 * zr * zi + ci;
    zr = next;
    ++steps;
  }
  y[r * w + c] = steps;
}
void run_mandelbrot(WORK) {
  dim3 block(4, 4), grid((nx + 3) / 4, (ny + 3) / 4);
  mandelbrot<<<grid, block, 0, stream>>>(out, nx, ny);
}

__global__ void laplace(const float *x, float *y, int w, int h, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int k = blockIdx.z * blockDim.z + threadIdx.z;
  if (i > 0 && i < w - 1 && j > 0 && j < h - 1 && k > 0 && k < d - 1) {
    int at = (k * h + j) * w + i;
    y[at] = x[at - 1] + x[at + 1] + x[at - w] + x[at + w] + x[at - w * h] +
            x[at + w * h] - 6 * x[at];
  }
}
void run_laplace(WORK) {
  dim3 block(5, 5, 5), grid((nx + 4) / 5, (ny + 4) / 5, (nz + 4) / 5);
  laplace<<<grid, block, 0, stream>>>(a, out, nx, ny, nz);
}

__global__ void damp(const float *x, float *y, int w, int h, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = blockIdx.y * blockDim.y + threadIdx.y;
  int k = blockIdx.z * blockDim.z + threadIdx.z;
  if (i < w && j < h && k < d) {
    int at = (k * h + j) * w + i;
    y[at] = x[at] * expf(-0.001f * (i + j + k));
  }
}
void run_damp(WORK) {
  dim3 block(2, 2, 2), grid((nx + 1) / 2, (ny + 1) / 2, (nz + 1) / 2);
  damp<<<grid, block, 0, stream>>>(a, out, nx, ny, nz);
}

// Grid-stride loops.

#define EACH(i, n)                                                             \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;                   \
       i += gridDim.x * blockDim.x)

__global__ void triad(const float *p, const float *q, float *y, int n) {
  EACH(i, n) { y[i] = p[i] + 3 * q[i]; }
}
void run_triad(WORK) { triad<<<14, 256, 0, stream>>>(a, b, out, nx); }

__global__ void stencil(const float *__restrict__ x, float *__restrict__ y,
                        int n) {
  EACH(i, n) {
    if (i > 1 && i < n - 2)
      y[i] = x[i - 2] + x[i - 1] + x[i] + x[i + 1] + x[i + 2];
  }
}
void run_stencil(WORK) { stencil<<<1, 640, 0, stream>>>(a, out, nx); }

__global__ void histogram(const unsigned *key, unsigned *bins, int n) {
  EACH(i, n) { atomicAdd(&bins[key[i] % 65536], 1u); }
}
void run_histogram(WORK) {
  histogram<<<32, 128, 0, stream>>>(keys, counts, nx);
}

__global__ void relax(const float *x, const unsigned *kind, float *y, int n) {
  EACH(i, n) {
    float v = x[i];
    int steps = kind[i / 32] % 16 == 0 ? 1000 : 20;
    for (int k = 0; k < steps; ++k)
      v = v * 0.99f + 0.01f;
    y[i] = v;
  }
}
void run_relax(WORK) { relax<<<64, 64, 0, stream>>>(a, keys, out, nx); }

__global__ void sum(const unsigned *x, unsigned *total, int n) {
  __shared__ unsigned part[256];
  unsigned mine = 0;
  EACH(i, n) { mine += x[i]; }
  part[threadIdx.x] = mine;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(total, part[0]);
}
void run_sum(WORK) { sum<<<32, 256, 0, stream>>>(keys, counts, nx); }

__global__ void count_rare(const unsigned *key, unsigned *total, int n) {
  EACH(i, n) {
    if (key[i] % 4096 == 0)
      atomicAdd(total, 1u);
  }
}
void run_count_rare(WORK) {
  count_rare<<<30, 100, 0, stream>>>(keys, counts, nx);
}

__global__ void newton(const float *x, float *y, int n) {
  EACH(i, n) {
    double root = 1;
    for (int k = 0; k < 6; ++k)
      root -= (root * root * root - x[i]) / (3 * root * root);
    y[i] = root;
  }
}
void run_newton(WORK) { newton<<<128, 128, 0, stream>>>(a, out, nx); }

// Launches that look sound, on which a simpler policy lost time.

// Few items, each of which walks along a row of its own.
__global__ void long_rows(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float sum = 0;
    for (int k = 0; k < 1000; ++k)
      sum += x[i * 1000 + k];
    y[i] = sum;
  }
}
void run_long_rows(WORK) {
  long_rows<<<(nx + 255) / 256, 256, 0, stream>>>(a, out, nx);
}

// The result runs along y, and so does one of the factors.
__global__ void row_products(const float *p, const float *q, float *y, int rows,
                             int columns) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  int c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < columns) {
    float sum = 0;
    for (int k = 0; k < 64; ++k)
      sum += p[r * 64 + k] * q[k * columns + c];
    y[r * columns + c] = sum;
  }
}
void run_row_products(WORK) {
  dim3 block(16, 16), grid((nx + 15) / 16, (ny + 15) / 16);
  row_products<<<grid, block, 0, stream>>>(a, b, out, nx, ny);
}

// The result runs along y, and both factors walk along rows of their own.
__global__ void similarity(const float *p, const float *q, float *y, int rows,
                           int columns) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  int c = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < rows && c < columns) {
    float sum = 0;
    for (int k = 0; k < 40; ++k)
      sum += p[r * 40 + k] * q[c * 40 + k];
    y[r * columns + c] = sum;
  }
}
void run_similarity(WORK) {
  dim3 block(16, 16), grid((nx + 15) / 16, (ny + 15) / 16);
  similarity<<<grid, block, 0, stream>>>(a, b, out, nx, ny);
}

// Few registers, and yet it waits for memory.
__global__ void quantise(const float *x, unsigned char *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = x[i] * 255;
}
void run_quantise(WORK) {
  quantise<<<(nx + 255) / 256, 256, 0, stream>>>(a, (unsigned char *)out, nx);
}

// A stride loop that streams, under a grid that covers its items.
__global__ void rotate(const float *p, const float *q, float *y, int n) {
  EACH(i, n) {
    y[2 * i] = p[2 * i] * q[2 * i] - p[2 * i + 1] * q[2 * i + 1];
    y[2 * i + 1] = p[2 * i] * q[2 * i + 1] + p[2 * i + 1] * q[2 * i];
  }
}
void run_rotate(WORK) {
  rotate<<<(nx + 255) / 256, 256, 0, stream>>>(a, b, out, nx);
}
