// `launchfix tuning`: what calibration has found, in words.

#ifndef LAUNCHFIX_COMMANDS_TUNING_H
#define LAUNCHFIX_COMMANDS_TUNING_H

#include "Source/FileSystem.h"
#include "llvm/Support/Error.h"

namespace launchfix {

/// Prints to the standard streams. A damaged line costs only a warning.
llvm::Error printTuning(FileSystem &FS, llvm::StringRef Path);

} // namespace launchfix

#endif
