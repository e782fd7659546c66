#include "Memory.h"
#include "Threads.h"
#include "inputs.h"

#include <cstdlib>
#include <initializer_list>

using namespace harness;

namespace {

enum Access { Read, Write, Atomic, AccessKinds };

/// The latest access of each kind to one word. A race that this forgets shows
/// when the threads run in the opposite order.
using History = Moment[AccessKinds];

struct Allocation {
  uint32_t *Words;
  size_t Count;
  History *Histories;

  History *historyOf(const void *Address) const {
    size_t Word = (uintptr_t(Address) - uintptr_t(Words)) / sizeof(uint32_t);
    return Word < Count ? &Histories[Word] : nullptr;
  }
};

constexpr unsigned MaxAllocations = 32;
Allocation Allocations[MaxAllocations], SharedVariables[MaxAllocations];
unsigned Allocated, Shared, Filled;
void *DynamicShared;

Allocation watched(void *Words, size_t Count) {
  return {static_cast<uint32_t *>(Words), Count,
          static_cast<History *>(calloc(Count, sizeof(History)))};
}

void record(History &Past, Access Kind) {
  for (Access Other : {Read, Write, Atomic})
    if ((Kind != Other || Kind == Write) && !happenedBefore(Past[Other]))
      stop("data race: two threads use one word, and one of them writes");
  Past[Kind] = Now;
}

void watch(const void *Address, Access Kind) {
  if (Now.Block == 0)
    return;
  for (unsigned I = 0; I < Allocated; ++I)
    if (History *Past = Allocations[I].historyOf(Address))
      return record(*Past, Kind);
  for (unsigned I = 0; I < Shared; ++I)
    if (History *Past = SharedVariables[I].historyOf(Address)) {
      // An earlier block had a copy of its own.
      for (Moment &Earlier : *Past)
        if (Earlier.Block != Now.Block)
          Earlier = {};
      return record(*Past, Kind);
    }
}

template <class T> T exchange(T *Address, T Value) {
  watch(Address, Atomic);
  T Old = *Address;
  *Address = Value;
  return Old;
}

template <class T> void fillWith(T *Data, long Count, T Scale) {
  uint32_t State = ++Filled * 2654435761U;
  for (long I = 0; I < Count; ++I) {
    State = State * 1664525U + 1013904223U;
    Data[I] = T(1 + (State >> 16) % 251) * Scale;
  }
}

} // namespace

void harness::printAndFreeAllocations() {
  for (unsigned I = 0; I < Allocated; ++I) {
    const Allocation &Done = Allocations[I];
    uint64_t Hash = 14695981039346656037U;
    for (size_t Word = 0; Word < Done.Count; ++Word) {
      Hash = (Hash ^ Done.Words[Word]) * 1099511628211U;
      Hash ^= Hash >> 32;
    }
    printf(" %08x", unsigned(Hash));
    free(Done.Words);
    free(Done.Histories);
  }
  Allocated = Filled = 0;
}

void harness::share(void *Variable, size_t Bytes) {
  for (unsigned I = 0; I < Shared; ++I)
    if (SharedVariables[I].Words == Variable)
      return;
  if (Shared == MaxAllocations)
    stop("too many shared variables in one launch");
  SharedVariables[Shared++] = watched(Variable, Bytes / sizeof(uint32_t));
}

void *harness::dynamicShared() { return DynamicShared; }

void harness::resetSharedMemory(size_t DynamicBytes) {
  while (Shared)
    free(SharedVariables[--Shared].Histories);
  free(DynamicShared);
  DynamicShared = DynamicBytes ? calloc(DynamicBytes, 1) : nullptr;
  if (DynamicShared)
    share(DynamicShared, DynamicBytes);
}

void *allocate(long Count) {
  if (Allocated == MaxAllocations)
    stop("too many allocations in one case");
  size_t Words = max(Count, 0);
  Allocations[Allocated] = watched(calloc(Words, sizeof(uint32_t)), Words);
  return Allocations[Allocated++].Words;
}

cudaError_t cudaMalloc(void **Pointer, size_t Bytes) {
  *Pointer = allocate((long(Bytes) + 3) / 4);
  return cudaSuccess;
}

void fill(int *Data, long Count) { fillWith(Data, Count, 1); }
void fill(unsigned *Data, long Count) { fillWith(Data, Count, 1U); }
void fill(float *Data, long Count) { fillWith(Data, Count, 0.997F); }

void *disguised(void *Pointer) { return Pointer; }
void *latestAllocation() { return Allocations[Allocated - 1].Words; }

int atomicAdd(int *Address, int Value) {
  return exchange(Address, *Address + Value);
}
unsigned atomicAdd(unsigned *Address, unsigned Value) {
  return exchange(Address, *Address + Value);
}
float atomicAdd(float *Address, float Value) {
  return exchange(Address, *Address + Value);
}
unsigned atomicMax(unsigned *Address, unsigned Value) {
  return exchange(Address, max(*Address, Value));
}
unsigned atomicExch(unsigned *Address, unsigned Value) {
  return exchange(Address, Value);
}
unsigned atomicCAS(unsigned *Address, unsigned Expected, unsigned Value) {
  return exchange(Address, *Address == Expected ? Value : *Address);
}

// -fsanitize-coverage=trace-loads,trace-stores calls these from the programs.
// Their buffers all have elements of four bytes.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __sanitizer_cov_load4(void *Address) { watch(Address, Read); }
extern "C" void __sanitizer_cov_store4(void *Address) { watch(Address, Write); }
// NOLINTEND(bugprone-reserved-identifier)
