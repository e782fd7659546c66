// The macros and declarations that nvcc may read differently for the device
// than for the host, in the same build.

#ifndef LAUNCHFIX_BUILDS_DEVICENAMES_H
#define LAUNCHFIX_BUILDS_DEVICENAMES_H

#include "Builds/SourceMap.h"

namespace launchfix {

/// Whether Macro is a condition for NV_IF_TARGET, as NV_PROVIDES_SM_80 is.
bool isTargetCondition(llvm::StringRef Macro);

/// Whether Macro changes only while nvcc compiles for the device.
bool isDeviceOnly(llvm::StringRef Macro);

/// Each name that depends on such a macro, however indirectly.
llvm::StringSet<> findDeviceNames(const SourceMap &Map);

} // namespace launchfix

#endif
