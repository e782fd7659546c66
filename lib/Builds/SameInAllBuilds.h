// The macros whose definitions differ between builds in a way that no proof
// rests on, so that they cost no parse.

#ifndef LAUNCHFIX_BUILDS_SAMEINALLBUILDS_H
#define LAUNCHFIX_BUILDS_SAMEINALLBUILDS_H

#include "Builds/SourceMap.h"

namespace launchfix {

/// Whether a macro is a plain `int` in every build. In an ordinary expression
/// it is then an Op::Setting, so one proof holds for all its values.
bool isMereValue(llvm::StringRef Macro, const SourceMap &Map);

/// Whether a macro only picks CUDA's or HIP's name for one thing, as
/// `cudaMalloc` or `hipMalloc`. Under nvcc, HIP defines the one as the other.
bool isPortableName(llvm::StringRef Macro, const SourceMap &Map);

} // namespace launchfix

#endif
