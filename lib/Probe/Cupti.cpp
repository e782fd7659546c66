#include "Probe/Cupti.h"
#include <dlfcn.h>

namespace launchfix::probe {

std::string Libraries::load(const char *CuptiPath) {
  void *Library = nullptr;
  auto Open = [&](const char *Path) {
    return Library = dlopen(Path, RTLD_LAZY | RTLD_LOCAL);
  };
  auto Bind = [&](auto *&Function, const char *Name) {
    return *reinterpret_cast<void **>(&Function) = dlsym(Library, Name);
  };
  if (Open(CuptiPath) && Bind(Subscribe, "cuptiSubscribe") &&
      Bind(EnableCallback, "cuptiEnableCallback") &&
      Bind(RegisterBuffers, "cuptiActivityRegisterCallbacks") &&
      Bind(EnableRecords, "cuptiActivityEnable") &&
      Bind(NextRecord, "cuptiActivityGetNextRecord") &&
      Bind(CountDropped, "cuptiActivityGetNumDroppedRecords") &&
      Bind(Flush, "cuptiActivityFlushAll") &&
      Bind(Describe, "cuptiGetResultString") && Open("libcuda.so.1") &&
      Bind(PointerAttributes, "cuPointerGetAttributes") &&
      Bind(IsCapturing, "cuStreamIsCapturing") &&
      Bind(Synchronize, "cuStreamSynchronize") &&
      Bind(Enqueue, "cuLaunchHostFunc"))
    return "";
  return dlerror();
}

} // namespace launchfix::probe
