// One of two shared libraries, each with its own static runtime.

#include "launchfix.cuh"

static __global__ void report(unsigned *Threads) { *Threads = blockDim.x; }

/// The block that the kernel ran with.
extern "C" unsigned ENTRY() {
  unsigned *OnDevice, Threads = 0;
  cudaMalloc(&OnDevice, sizeof Threads);
  const auto Shape = launchfix::each(report, 1000000);
  report<<<Shape.grid(), Shape.block()>>>(OnDevice);
  cudaMemcpy(&Threads, OnDevice, sizeof Threads, cudaMemcpyDefault);
  return Threads;
}
