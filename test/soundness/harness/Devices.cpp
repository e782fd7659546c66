// The fake devices, with their launch limits and error state, and the main
// function that runs every program on each of them.
#include "Memory.h"
#include "Threads.h"
#include "inputs.h"

#include <cstdlib>
#include <new>
#include <sys/time.h>

using namespace harness;

namespace {

struct Device {
  const char *Name;
  Order ThreadOrder;
  int Multiprocessors;
  int ThreadsPerMultiprocessor;
  bool AnswersQueries = true;
};

// The first three cover the orders, which is all that an original needs.
constexpr Device Devices[] = {
    {"3 SMs, forward", Order::Forward, 3, 1536},
    {"1 SM, backward", Order::Backward, 1, 1024},
    {"40 SMs, shuffled", Order::Shuffled, 40, 2048},
    {"2 small SMs, shuffled", Order::Shuffled, 2, 96},
    {"failing queries, backward", Order::Backward, 2, 2048, false},
};

constexpr unsigned MaxBlock = 1024, MaxBlockZ = 64, MaxGridX = 0x7fffffff,
                   MaxGridYZ = 65535, MaxResidentBlocks = 16;
constexpr int Registers = 32, SecondsPerRun = 2;

struct DeclaredBound {
  const void *Kernel;
  unsigned MaxThreads;
  const DeclaredBound *Next;
};

const DeclaredBound *Bounds;
int Current;
cudaError_t LastError;
unsigned FailedLaunches;
dim3 NextGrid, NextBlock;

int maxThreads(const void *Kernel) {
  for (const DeclaredBound *It = Bounds; It; It = It->Next)
    if (It->Kernel == Kernel)
      return It->MaxThreads;
  return MaxBlock;
}

bool fits(dim3 Size, dim3 Limit) {
  return Size.x && Size.y && Size.z && Size.x <= Limit.x && Size.y <= Limit.y &&
         Size.z <= Limit.z;
}

bool isLegal(dim3 Grid, dim3 Block, unsigned MaxThreads) {
  return fits(Grid, {MaxGridX, MaxGridYZ, MaxGridYZ}) &&
         fits(Block, {MaxBlock, MaxBlock, MaxBlockZ}) &&
         Block.x * Block.y * Block.z <= MaxThreads;
}

template <class T> cudaError_t answer(T *Result, T Value) {
  if (!Devices[Current].AnswersQueries) {
    // The helper must clear this. It could not bring back an earlier error.
    if (LastError == cudaSuccess)
      LastError = cudaErrorUnknown;
    return cudaErrorUnknown;
  }
  *Result = Value;
  return cudaSuccess;
}

int residentBlocks(const void *Kernel, int Block) {
  if (Block < 1 || Block > maxThreads(Kernel))
    return 0;
  int Warps = (Block + warpSize - 1) / warpSize;
  return min(Devices[Current].ThreadsPerMultiprocessor / (Warps * warpSize),
             int(MaxResidentBlocks));
}

void run(const Program &Next) {
  printf("@run %u %s\n", Next.Seed, Devices[Current].Name);
  // If the program dies, this line says which one it was.
  fflush(stdout);
  itimerval Limit = {{}, {SecondsPerRun, 0}};
  setitimer(ITIMER_VIRTUAL, &Limit, nullptr);
  Next.Test();
}

} // namespace

unsigned harness::declareBound(const void *Kernel,
                               unsigned MaxThreads) noexcept {
  Bounds = new (std::nothrow) DeclaredBound{Kernel, MaxThreads, Bounds};
  return MaxThreads;
}

void harness::configure(dim3 Grid, dim3 Block, size_t Shared,
                        cudaStream_t Stream) {
  // A rewrite must keep these, even where they change no result here.
  if (Shared || Stream)
    printf("shared %zu, stream %p\n", Shared, static_cast<void *>(Stream));
  NextGrid = Grid;
  NextBlock = Block;
  resetSharedMemory(Shared);
}

void harness::launch(unsigned MaxThreads, void (*Thread)(const void *),
                     const void *Arguments) {
  if (!isLegal(NextGrid, NextBlock, MaxThreads)) {
    LastError = cudaErrorInvalidConfiguration;
    ++FailedLaunches;
    return;
  }
  runGrid(NextGrid, NextBlock, Devices[Current].ThreadOrder, Thread, Arguments);
}

cudaError_t cudaPeekAtLastError() { return LastError; }

cudaError_t cudaGetLastError() {
  cudaError_t Error = LastError;
  LastError = cudaSuccess;
  return Error;
}

cudaError_t cudaGetDevice(int *Device) {
  *Device = Current;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int Device) {
  return Device == Current ? cudaSuccess : LastError = cudaErrorInvalidDevice;
}

cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr Attribute,
                                   int Device) {
  switch (Attribute) {
  case cudaDevAttrMaxThreadsPerBlock:
    return answer<int>(Value, MaxBlock);
  case cudaDevAttrWarpSize:
    return answer(Value, warpSize);
  case cudaDevAttrMultiProcessorCount:
    return answer(Value, Devices[Device].Multiprocessors);
  case cudaDevAttrMaxThreadsPerMultiProcessor:
    return answer(Value, Devices[Device].ThreadsPerMultiprocessor);
  }
  return cudaErrorUnknown;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Attributes,
                                  const void *Kernel) {
  return answer(Attributes, {maxThreads(Kernel), Registers, 0});
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks,
                                                          const void *Kernel,
                                                          int Block, size_t) {
  return answer(Blocks, residentBlocks(Kernel, Block));
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int *Grid, int *Block,
                                               const void *Kernel, size_t,
                                               int Limit) {
  int Best = min(maxThreads(Kernel), Limit ? Limit : int(MaxBlock));
  for (int Size = (Best - 1) / warpSize * warpSize; Size > 0; Size -= warpSize)
    if (Size * residentBlocks(Kernel, Size) >
        Best * residentBlocks(Kernel, Best))
      Best = Size;
  answer(Block, Best);
  return answer(Grid, residentBlocks(Kernel, Best) *
                          Devices[Current].Multiprocessors);
}

void report(long Size, bool HasWork) {
  printf("@case %ld %d %u %d", Size, HasWork, FailedLaunches,
         cudaGetLastError());
  printAndFreeAllocations();
  printf("\n");
  FailedLaunches = 0;
}

/// Arguments: how many programs to skip, and `orders` or `devices`.
int main(int, char **Arguments) {
  int Count = Arguments[2][0] == 'o' ? 3 : sizeof(Devices) / sizeof(Device);
  for (const Program *Next = Programs + strtol(Arguments[1], nullptr, 10);
       Next->Test; ++Next)
    for (Current = 0; Current < Count; ++Current)
      run(*Next);
}
