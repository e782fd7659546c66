// CUPTI, NVIDIA's library for profilers, comes with the user's toolkit.

#ifndef LAUNCHFIX_GPU_MEASURE_FINDCUPTI_H
#define LAUNCHFIX_GPU_MEASURE_FINDCUPTI_H

#include "llvm/Support/Error.h"

namespace launchfix {

/// The library's absolute path. CudaPath is a toolkit's folder, or empty to
/// search.
llvm::Expected<std::string> findCupti(llvm::StringRef CudaPath);

} // namespace launchfix

#endif
