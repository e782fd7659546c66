// Stands in for the driver, for CUPTI and for a program that uses them. Like
// the real ones, it holds records back until they are flushed, and lets an
// asynchronous copy land only when its stream is waited for.
#include "Probe/Cupti.h"
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <functional>
#include <mutex>
#include <set>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

using namespace launchfix::probe;

namespace {

constexpr size_t RecordSize = 256;
Libraries::Callback *Subscriber;
Libraries::GiveBuffer *Give;
Libraries::TakeBuffer *Take;
std::set<Call> Watched;
std::recursive_mutex Lock;
uint8_t *Buffer;
size_t Size, Used;
char DeviceMemory[256], Pinned[256];
std::vector<std::function<void()>> Queued;

void flush() {
  std::lock_guard Guard(Lock);
  if (Buffer)
    Take(nullptr, 0, Buffer, Size, Used);
  Buffer = nullptr;
}

template <class Record> void emit(const Record &New) {
  std::lock_guard Guard(Lock);
  if (!Give)
    return;
  if (Used + RecordSize > Size)
    flush();
  if (size_t Most; !Buffer) {
    Give(&Buffer, &Size, &Most);
    Used = 0;
  }
  std::memcpy(Buffer + Used, &New, sizeof New);
  Used += RecordSize;
}

template <class Parameters>
void call(Call Id, Parameters Given, int Status = 0) {
  for (auto Site : {CallData::Entering, CallData::Returning})
    if (const CallData Data{Site, "", &Given, &Status}; Watched.count(Id))
      Subscriber(nullptr, DriverDomain, Id, &Data);
}

void drain() {
  for (const auto &Step : Queued)
    Step();
  Queued.clear();
}

void launch(const char *Name, int Blocks, int Threads, uint64_t Time) {
  KernelRecord Launch{KernelKind, {}, 32, {}, 1, Time ? 1 + Time : 0};
  Launch.Grid[0] = Blocks;
  Launch.Block[0] = Threads;
  Launch.Grid[1] = Launch.Grid[2] = Launch.Block[1] = Launch.Block[2] = 1;
  Launch.Name = Name;
  emit(Launch);
}

void copy(std::string Text) {
  emit(CopyRecord{CopyKind, CopyRecord::DeviceToHost, Text.size()});
  call(Call::cuMemcpyDtoH_v2,
       LinearCopy{Text.data(), DeviceMemory, Text.size()});
}

void copyLater(const std::string &Text) {
  Queued.push_back([=] { Text.copy(Pinned, Text.size()); });
  call(Call::cuMemcpyAsync, LinearCopy{Pinned, DeviceMemory, Text.size()});
}

/// Each letter is a row, with the process's number as padding.
void copyRows(const std::string &Text) {
  std::string Rows = std::to_string(getpid() + 10000000);
  for (char Letter : Text)
    Rows += Letter + Rows.substr(1, 7);
  const Copy2D Copy{{0, 0, Device, nullptr, DeviceMemory, nullptr, 1},
                    {0, 1, Host, Rows.data(), nullptr, nullptr, 8},
                    1,
                    Text.size()};
  call(Call::cuMemcpy2D_v2, DescribedCopy<Copy2D>{&Copy});
}

bool isIn(const void *Pointer, const char (&Memory)[256]) {
  return Pointer >= Memory && Pointer < std::end(Memory);
}

} // namespace

extern "C" {

int cuInit(unsigned) { return std::getenv("FAKE_NO_GPU") ? 100 : 0; }
int cuDeviceGetCount(int *Count) { return *Count = 1, 0; }
int cuDeviceGet(int *, int) { return 0; }
int cuDeviceGetName(char *, int, int) { return 0; }
int cuDeviceGetAttribute(int *, int, int) { return 0; }
int cuGetErrorString(int, const char **Text) { return *Text = "no device", 0; }
int cuStreamIsCapturing(Stream *, int *Status) { return *Status = 0; }
int cuStreamSynchronize(Stream *) { return drain(), 0; }

int cuLaunchHostFunc(Stream *, void (*Function)(void *), void *Argument) {
  Queued.push_back([=] { Function(Argument); });
  return 0;
}

int cuPointerGetAttributes(unsigned, int *, MemoryType **Type, void *Pointer) {
  **Type = isIn(Pointer, DeviceMemory) ? Device
           : isIn(Pointer, Pinned)     ? Host
                                       : Pageable;
  return 0;
}

int cuptiSubscribe(void **, Libraries::Callback *Callback, void *) {
  Subscriber = Callback;
  return std::getenv("FAKE_TOO_NEW") ? 15 : 0;
}

int cuptiEnableCallback(uint32_t, void *, uint32_t, Call Id) {
  return Watched.insert(Id), 0;
}

int cuptiActivityRegisterCallbacks(Libraries::GiveBuffer *Ask,
                                   Libraries::TakeBuffer *Return) {
  return Give = Ask, Take = Return, 0;
}

int cuptiActivityGetNextRecord(uint8_t *Start, size_t Valid, uint8_t **Record) {
  *Record = *Record ? *Record + RecordSize : Start;
  return *Record >= Start + Valid;
}

int cuptiActivityEnable(RecordKind) { return 0; }
int cuptiActivityFlushAll(uint32_t) { return flush(), 0; }
int cuptiActivityGetNumDroppedRecords(void *, uint32_t, size_t *) { return 0; }

int cuptiGetResultString(int, const char **Text) {
  return *Text = "CUPTI_ERROR_NOT_INITIALIZED", 0;
}

int play(char **Words) {
  if (const char *Path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(
        dlsym(dlopen(Path, RTLD_NOW), "InitializeInjection"))();
  emit(DeviceRecord{DeviceKind, {}, 100, {}, 9, 0, 0, {}, "Fake GPU"});

  auto Number = [&] { return std::atol(*Words++); };
  while (*Words) {
    const std::string Step = *Words++;
    if (Step == "launch") {
      const char *Name = *Words++;
      const long Blocks = Number(), Threads = Number();
      launch(Name, Blocks, Threads, Number());
    } else if (Step == "sweep") {
      for (long Blocks = Number(); Blocks > 0; --Blocks)
        launch("sweep", Blocks, 64, 1000);
    } else if (Step == "copy") {
      copy(*Words++);
    } else if (Step == "count") {
      for (long Left = Number(); Left > 0; --Left)
        copy("again");
    } else if (Step == "noise") {
      copy(std::to_string(getpid() + 10000000));
    } else if (Step == "read") {
      copy({char(std::getchar())});
    } else if (Step == "thread") {
      std::thread(copy, *Words++).join();
    } else if (Step == "async") {
      copyLater(*Words++);
    } else if (Step == "rows") {
      copyRows(*Words++);
    } else if (Step == "failed") {
      call(Call::cuMemcpyDtoH_v2, LinearCopy{"" + 1, DeviceMemory, 1 << 30}, 1);
    } else if (Step == "graph") {
      emit(CopyRecord{CopyKind, CopyRecord::DeviceToHost, 4});
    } else if (Step == "managed") {
      emit(AllocationRecord{AllocationKind, 1, AllocationRecord::Managed});
    } else if (const char *Start = Pinned; Step == "pin") {
      call(Call::cuMemHostAlloc, HostAllocation{&Start, sizeof Pinned});
    } else if (Step == "wait") {
      drain();
      call(Call::cuCtxSynchronize, 0);
    } else if (Step == "fork") {
      if (std::lock_guard Guard(Lock); fork() == 0)
        return 0;
      wait(nullptr);
    } else if (long Pages = 0; Step == "memory") {
      std::ifstream("/proc/self/statm") >> Pages >> Pages;
      std::printf("%ld\n", Pages * getpagesize() / 1024);
    } else if (Step == "say") {
      std::puts(*Words++);
    } else if (Step == "exit") {
      return Number();
    } else if (Step == "hang") {
      pause();
    } else {
      std::abort();
    }
  }
  return 0;
}
}
