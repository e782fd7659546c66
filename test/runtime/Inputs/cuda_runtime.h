// A stand-in for the CUDA runtime, with knobs for the helper's tests. Kernels
// do not run: a launch advances a clock that events read.

#pragma once

#include <atomic>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define __CUDACC__
#define CUDART_VERSION 13000
#define CUDART_CB
#define EXPECT(Condition)                                                      \
  ((Condition) ? void()                                                        \
               : (printf("line %d: %s\n", __LINE__, #Condition), exit(1)))

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : x(X), y(Y), z(Z) {}
};
enum cudaError_t { cudaSuccess, cudaErrorInvalidValue, cudaErrorUnknown };
enum cudaDeviceAttr { cudaDevAttrMultiProcessorCount };
enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone,
  cudaStreamCaptureStatusActive
};
enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal,
  cudaStreamCaptureModeRelaxed
};
struct cudaFuncAttributes {
  int maxThreadsPerBlock, numRegs;
  size_t localSizeBytes;
};
struct cudaDeviceProp {
  char name[256];
};
using cudaStream_t = struct Stream *;
using cudaEvent_t = double *;

namespace fake {
inline int Multiprocessors[] = {100, 10, 1};
inline int MostThreads = 1024, Registers = 32, Driver = 13000;
inline size_t MostShared = 48000, Frame;
inline const char *Card = "Fake GPU";
inline std::atomic<int> Queries, LiveEvents, Timed;
inline thread_local int Device;
/// The call that fails, counting from 1; negative for all.
inline thread_local int FailIn;
inline thread_local bool Capturing;
inline thread_local double Nanoseconds;
inline thread_local cudaError_t LastError;
inline thread_local cudaStreamCaptureMode Mode;

template <class Effect> cudaError_t call(Effect Succeed) {
  if (FailIn < 0 || (FailIn > 0 && --FailIn == 0))
    return LastError = cudaErrorUnknown;
  Succeed();
  return cudaSuccess;
}
} // namespace fake

inline cudaError_t cudaPeekAtLastError() { return fake::LastError; }
inline cudaError_t cudaGetLastError() {
  const cudaError_t Was = fake::LastError;
  fake::LastError = cudaSuccess;
  return Was;
}
inline cudaError_t cudaGetDevice(int *Device) {
  return fake::call([&] { *Device = fake::Device; });
}
inline cudaError_t cudaDeviceGetAttribute(int *Value, cudaDeviceAttr,
                                          int Device) {
  return fake::call([&] { *Value = fake::Multiprocessors[Device]; });
}
inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *Of, const void *) {
  ++fake::Queries;
  return fake::call([&] { *Of = {fake::MostThreads, fake::Registers, fake::Frame}; });
}
inline cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *Blocks, const void *,
                                              int Threads, size_t Shared) {
  return fake::call([&] {
    *Blocks = Threads <= 64 ? 32 : 64 / ((Threads + 31) / 32);
    if (Shared && *Blocks > int(100000 / Shared))
      *Blocks = Shared > fake::MostShared ? 0 : int(100000 / Shared);
  });
}

#ifndef LAUNCHFIX_NO_TUNING
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *Of, int) {
  return fake::call([&] { strcpy(Of->name, fake::Card); });
}
inline cudaError_t cudaDriverGetVersion(int *Version) {
  return fake::call([&] { *Version = fake::Driver; });
}
inline cudaError_t cudaRuntimeGetVersion(int *Version) {
  return fake::call([&] { *Version = CUDART_VERSION; });
}
inline cudaError_t cudaFuncGetName(const char **Name, const void *) {
  *Name = "_Z5scalePfi";
  return cudaSuccess;
}
inline cudaError_t cudaStreamIsCapturing(cudaStream_t,
                                         cudaStreamCaptureStatus *Status) {
  return fake::call(
      [&] { *Status = cudaStreamCaptureStatus(fake::Capturing); });
}
inline cudaError_t
cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *Mode) {
  const cudaStreamCaptureMode Was = fake::Mode;
  fake::Mode = *Mode;
  *Mode = Was;
  return cudaSuccess;
}
inline cudaError_t cudaLaunchHostFunc(cudaStream_t, void (*)(void *), void *) {
  return fake::call([] { EXPECT(!fake::Capturing); });
}
inline cudaError_t cudaEventCreate(cudaEvent_t *Event) {
  return fake::call([&] { *Event = new double, ++fake::LiveEvents; });
}
inline cudaError_t cudaEventDestroy(cudaEvent_t Event) {
  delete Event;
  --fake::LiveEvents;
  return cudaSuccess;
}
inline cudaError_t cudaEventRecord(cudaEvent_t Event, cudaStream_t) {
  return fake::call([&] { *Event = fake::Nanoseconds; });
}
inline cudaError_t cudaEventSynchronize(cudaEvent_t) {
  return fake::call([] { EXPECT(fake::Mode == cudaStreamCaptureModeRelaxed); });
}
inline cudaError_t cudaEventElapsedTime(float *Milliseconds, cudaEvent_t Start,
                                        cudaEvent_t Stop) {
  return fake::call(
      [&] { *Milliseconds = float((*Stop - *Start) / 1e6), ++fake::Timed; });
}
#endif
