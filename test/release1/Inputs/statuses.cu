__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] *= 2;
}
__global__ void setFlag(int *flag) { *flag = 1; }
__device__ float elsewhere(float);
__global__ void transform(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = elsewhere(x[i]);
}
void ok(float *x, int n) { scale<<<(n + 255) / 256, 256>>>(x, n); }
void deliberate(int *flag) { setFlag<<<1, 1>>>(flag); }
void safeFix(float *x, int n) { scale<<<n, 1>>>(x, n); }
void unsafeFix(float *x, int n) { scale<<<n / 256, 256>>>(x, n); }
void noFix(float *x, int n) { transform<<<n, 1>>>(x, n); }
void suppressed(float *x, int n) {
  scale<<<n, 1>>>(x, n); // NOLINT
  scale<<<n, 1>>>(x, n); // NOLINT(single-thread-block): a reason
  // NOLINTNEXTLINE(single-*, partial-warp)
  scale<<<n, 1>>>(x, n);
  // NOLINTBEGIN(single-thread-block)
  scale<<<n, 1>>>(x, n);
  // NOLINTEND(single-thread-block)
}
