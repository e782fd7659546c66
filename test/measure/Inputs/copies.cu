// `copies WAY SEED` brings results that depend on SEED to the host. The way
// "seen" makes 16 copies, one of each kind that can be compared.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <string>

#define CHECK(call)                                                            \
  if (int status = (call)) {                                                   \
    std::printf("line %d: error %d\n", __LINE__, status);                      \
    std::exit(1);                                                              \
  }

constexpr int count = 4096, bytes = count * sizeof(int);
__device__ int symbol[count];
#ifdef MANAGED_VARIABLE
__managed__ int variable[count];
#endif

__global__ void fill(int *out, int seed) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = seed + i;
  symbol[i] = seed - i;
}

__global__ void greet() { printf("hello\n"); }

// What is not copied over must not count.
void scramble(int *host) {
  for (int i = 0; i < 2 * count; ++i)
    host[i] = int(size_t(host) >> 12);
}

void copyInEachWay(int *device, cudaStream_t stream) {
  int *plain = new int[2 * count], *registered = new int[2 * count], *pinned;
  CHECK(cudaMallocHost(&pinned, 2 * bytes));
  CHECK(cudaHostRegister(registered, 2 * bytes, 0));
  const cudaMemcpyKind back = cudaMemcpyDeviceToHost;

  CHECK(cudaMemcpy(plain, device, bytes, back));
  CHECK(cudaMemcpy(plain, device, 4, cudaMemcpyDefault));
  CHECK(cudaMemcpyFromSymbol(plain, symbol, bytes));
  CHECK(cuMemcpyDtoH(plain, CUdeviceptr(device), bytes));
  CHECK(cuMemcpy(CUdeviceptr(pinned), CUdeviceptr(device), bytes));
  CHECK(cudaMemcpyAsync(plain, device, bytes, back, stream));
  CHECK(cudaMemcpyAsync(pinned, device, bytes, back, stream));
  CHECK(cudaMemcpyFromSymbolAsync(pinned, symbol, bytes, 0, back, stream));
  CHECK(cudaMemcpyAsync(registered, device, bytes, cudaMemcpyDefault, stream));
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaMemcpyAsync(pinned, device, bytes, back));
  CHECK(cudaDeviceSynchronize());

  scramble(plain);
  scramble(pinned);
  CHECK(cudaMemcpy2D(plain, 512, device, 256, 200, 64, back));
  CHECK(cudaMemcpy2D(plain, 512, device, 256, 200, 64, cudaMemcpyDefault));
  CHECK(cudaMemcpy2DAsync(pinned, 512, device, 256, 200, 64, back, stream));
  CHECK(cudaStreamSynchronize(stream));

  cudaMemcpy3DParms box = {};
  box.srcPtr = {device, 256, 256, 8};
  box.dstPtr = {plain, 300, 300, 10};
  box.dstPos = {8, 1, 1};
  box.extent = {200, 6, 4};
  box.kind = back;
  scramble(plain);
  scramble(pinned);
  CHECK(cudaMemcpy3D(&box));
  box.dstPtr.ptr = pinned;
  CHECK(cudaMemcpy3DAsync(&box, stream));

  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  CHECK(cudaMallocArray(&array, &format, 64, 64));
  CHECK(cudaMemcpy2DToArray(array, 0, 0, device, 256, 256, 64,
                            cudaMemcpyDeviceToDevice));
  CHECK(cudaMemcpy2DFromArray(plain, 256, array, 0, 0, 256, 64, back));

  // None of these comes from the device to the host.
  CHECK(cudaMemcpy(device, plain, bytes, cudaMemcpyDefault));
  CHECK(cudaMemcpy(device, device + 64, 64, cudaMemcpyDefault));
  CHECK(cudaMemcpy(plain, pinned, 64, cudaMemcpyDefault));
  CHECK(cudaFreeHost(pinned));
}

int main(int, char **argv) {
  const std::string way = argv[1];
  const int seed = std::atoi(argv[2]);
  int *out = nullptr, *pinned;
  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  if (way == "managed") {
    CHECK(cudaMallocManaged(&out, bytes));
  } else if (way == "mapped") {
    CHECK(cudaMallocHost(&out, bytes));
#ifdef MANAGED_VARIABLE
  } else if (way == "variable") {
    out = variable;
#endif
  } else {
    CHECK(cudaMalloc(&out, bytes));
  }
  fill<<<count / 256, 256>>>(out, seed);
  CHECK(cudaDeviceSynchronize());

  if (way == "seen") {
    greet<<<1, 1>>>();
    copyInEachWay(out, stream);
    CHECK(cudaDeviceReset());
  } else if (way == "graph") {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    CHECK(cudaMallocHost(&pinned, bytes));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    fill<<<count / 128, 128, 0, stream>>>(out, seed);
    CHECK(cudaMemcpyAsync(pinned, out, bytes, cudaMemcpyDefault, stream));
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
    CHECK(cudaGraphLaunch(runnable, stream));
    CHECK(cudaStreamSynchronize(stream));
  } else if (way == "crash") {
    std::abort();
  } else if (way == "endless") {
    for (unsigned turn = 0;; ++turn)
      fill<<<1 + turn % 16, 1 + turn % 5>>>(out, seed);
  }
}
