#include "Gpu/QueryDevices.h"
#include "Gpu/Architecture.h"
#include <dlfcn.h>

using namespace llvm;

namespace launchfix {
namespace {

/// The calls of CUDA's driver API that we make. Each returns 0 for success.
struct Driver {
  int (*Init)(unsigned Flags);
  int (*GetCount)(int *Count);
  int (*Get)(int *Handle, int Ordinal);
  int (*GetName)(char *Name, int Size, int Handle);
  int (*GetAttribute)(int *Value, int Attribute, int Handle);
  int (*GetErrorString)(int Status, const char **Text);

  Error failure(int Status) const {
    const char *Text = nullptr;
    GetErrorString(Status, &Text);
    return createStringError("the NVIDIA driver reports error " +
                             Twine(Status) + (Text ? ": " : "") +
                             (Text ? Text : ""));
  }
};

template <typename Function>
bool bind(Function *&Pointer, void *Library, const char *Name) {
  Pointer = reinterpret_cast<Function *>(dlsym(Library, Name));
  return Pointer != nullptr;
}

Expected<Driver> loadDriver() {
  // Plain libcuda.so may be the toolkit's stub. Never closed: the driver starts
  // threads.
  void *Library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  Driver Cuda;
  if (Library && bind(Cuda.Init, Library, "cuInit") &&
      bind(Cuda.GetCount, Library, "cuDeviceGetCount") &&
      bind(Cuda.Get, Library, "cuDeviceGet") &&
      bind(Cuda.GetName, Library, "cuDeviceGetName") &&
      bind(Cuda.GetAttribute, Library, "cuDeviceGetAttribute") &&
      bind(Cuda.GetErrorString, Library, "cuGetErrorString"))
    return Cuda;
  return createStringError(Twine("no NVIDIA driver was found (") + dlerror() +
                           ")");
}

Expected<Device> describe(const Driver &Cuda, int Ordinal) {
  int Handle = 0;
  char Name[256] = {};
  if (int Status = Cuda.Get(&Handle, Ordinal))
    return Cuda.failure(Status);
  if (int Status = Cuda.GetName(Name, sizeof Name - 1, Handle))
    return Cuda.failure(Status);

  Device D{Name};
  // The values of CUdevice_attribute, which are part of the driver's ABI.
  const std::pair<int, int *> Attributes[] = {
      {1, &D.ThreadsPerBlock},
      {2, &D.Block[0]},
      {3, &D.Block[1]},
      {4, &D.Block[2]},
      {5, &D.Grid[0]},
      {6, &D.Grid[1]},
      {7, &D.Grid[2]},
      {8, &D.SharedPerBlock},
      {10, &D.WarpSize},
      {12, &D.RegistersPerBlock},
      {16, &D.Multiprocessors},
      {39, &D.ThreadsPerMultiprocessor},
      {75, &D.Major},
      {76, &D.Minor},
      {81, &D.SharedPerMultiprocessor},
      {82, &D.RegistersPerMultiprocessor},
      {97, &D.SharedPerBlockOptIn},
      {106, &D.BlocksPerMultiprocessor},
  };
  constexpr int UnknownAttribute = 1; // CUDA_ERROR_INVALID_VALUE
  for (auto [Attribute, Value] : Attributes)
    if (int Status = Cuda.GetAttribute(Value, Attribute, Handle);
        Status != 0 && Status != UnknownAttribute)
      return Cuda.failure(Status);

  D.SharedPerBlockOptIn = std::max(D.SharedPerBlockOptIn, D.SharedPerBlock);
  if (const Architecture *Arch = findArchitecture(D.Major * 10 + D.Minor)) {
    D.CoresPerMultiprocessor = Arch->Cores;
    // Drivers tell this only since CUDA 11.
    if (D.BlocksPerMultiprocessor == 0)
      D.BlocksPerMultiprocessor = Arch->Blocks;
  }
  return D;
}

} // namespace

std::string Device::version() const {
  return std::to_string(Major) + "." + std::to_string(Minor);
}

std::optional<int> Device::cores() const {
  if (!CoresPerMultiprocessor)
    return std::nullopt;
  return *CoresPerMultiprocessor * Multiprocessors;
}

Expected<std::vector<Device>> queryDevices() {
  Expected<Driver> Cuda = loadDriver();
  if (!Cuda)
    return Cuda.takeError();
  int Count = 0;
  if (int Status = Cuda->Init(0))
    return Cuda->failure(Status);
  if (int Status = Cuda->GetCount(&Count))
    return Cuda->failure(Status);
  if (Count == 0)
    return createStringError("the NVIDIA driver sees no GPU");

  std::vector<Device> Installed;
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal) {
    Expected<Device> Next = describe(*Cuda, Ordinal);
    if (!Next)
      return Next.takeError();
    Installed.push_back(std::move(*Next));
  }
  return Installed;
}

} // namespace launchfix
