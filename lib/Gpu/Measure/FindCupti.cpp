#include "Gpu/Measure/FindCupti.h"
#include "Project/ToolkitPlaces.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace launchfix {

Expected<std::string> findCupti(StringRef CudaPath) {
  std::vector<std::string> Places;
  if (CudaPath.empty()) {
    const std::string Loader =
        sys::Process::GetEnv("LD_LIBRARY_PATH").value_or("");
    Places = toolkitPlaces();
    copy_if(map_range(split(Loader, ':'), std::mem_fn(&StringRef::str)),
            std::back_inserter(Places), [](StringRef S) { return !S.empty(); });
  } else if (CudaPath != "none") {
    Places = {CudaPath.str()};
  }

  for (const std::string &Place : Places)
    for (StringRef Folder : {"extras/CUPTI/lib64", "lib64", "lib",
                             "targets/*/lib", "lib/*-linux-gnu", "."})
      for (const std::string &Found :
           newestFirst(joinPath(joinPath(Place, Folder), "libcupti.so*")))
        return realPath(Found);
  return createStringError(
      "measuring needs CUPTI (libcupti.so), which comes with the CUDA "
      "toolkit, and " +
      (CudaPath.empty()
           ? "none was found; install it, or name its toolkit with --cuda-path"
           : "--cuda-path '" + CudaPath.str() + "' has none"));
}

} // namespace launchfix
