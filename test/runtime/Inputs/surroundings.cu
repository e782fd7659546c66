#include <cuda_runtime.h>

#define cudaGetDevice(device) do { } while (0)
#define cudaEventCreate(event) do { } while (0)
#define new new (__FILE__, __LINE__)

#pragma pack(push, 1)
#include "launchfix.cuh"
struct Record {
  char tag;
  int value;
};
#pragma pack(pop)

#undef new

static_assert(alignof(launchfix::Shape_) == 8, "the helper is not packed");
static_assert(sizeof(Record) == 5, "the packing goes on after it");
