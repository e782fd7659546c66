// The macros and declarations that nvcc may read differently for the device
// than for the host, in the same build.

#ifndef LAUNCHFIX_BUILDS_DEVICENAMES_H
#define LAUNCHFIX_BUILDS_DEVICENAMES_H

#include "Builds/SourceMap.h"

namespace launchfix {

/// Whether nvcc defines Macro only while it compiles for the device.
bool isDeviceOnly(llvm::StringRef Macro);

/// Each name that depends on such a macro, however indirectly.
llvm::StringSet<> findDeviceNames(const SourceMap &Map);

} // namespace launchfix

#endif
