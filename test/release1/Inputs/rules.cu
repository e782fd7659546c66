__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}
__global__ void clear(float *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += blockDim.x * gridDim.x)
    x[i] = 0;
}
void singleThreadBlock(float *x, int n) { scale<<<n, 1>>>(x, n); }
void partialWarp(float *x, int n) { scale<<<(n + 99) / 100, 100>>>(x, n); }
void smallBlock(float *x) { scale<<<1 << 19, 32>>>(x, 1 << 24); }
void singleBlock(float *x, int n) { clear<<<1, 256>>>(x, n); }
void fixedGrid(float *x, int n) { clear<<<4, 256>>>(x, n); }
void excessThreads(float *x, int n) { scale<<<n, 256>>>(x, n); }
void hardCodedBlock(float *x, int n) { scale<<<(n + 255) / 256, 256>>>(x, n); }
void invalidLaunch(float *x, int n) { scale<<<(n + 2047) / 2048, 2048>>>(x, n); }
void swappedArguments(float *x, int n) { scale<<<256, (n + 255) / 256>>>(x, n); }
void truncatedGrid(float *x, int n) { scale<<<n / 256, 256>>>(x, n); }
void uncoveredWork(float *x) { scale<<<1000, 256>>>(x, 1000000); }
