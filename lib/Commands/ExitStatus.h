// How a command ends.

#ifndef LAUNCHFIX_COMMANDS_EXITSTATUS_H
#define LAUNCHFIX_COMMANDS_EXITSTATUS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace launchfix {

enum ExitStatus { ExitClean = 0, ExitFindings = 1, ExitError = 2 };

/// Prints "launchfix: error: ..." and returns ExitError.
int fail(const llvm::Twine &Message);
int fail(llvm::Error Error);

} // namespace launchfix

#endif
