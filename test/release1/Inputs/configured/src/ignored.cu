__global__ void clear(int *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
void run(int *x, int n) { clear<<<(n + 99) / 100, 100>>>(x, n); }
