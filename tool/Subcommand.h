// What every subcommand shares: reading its arguments, and ending.
//
// A subcommand is `int runX(int argc, const char **argv)`. It declares its
// cl::opts as locals, so that its --help shows them and no others.

#ifndef LAUNCHFIX_TOOL_SUBCOMMAND_H
#define LAUNCHFIX_TOOL_SUBCOMMAND_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace launchfix {

enum ExitStatus { ExitClean = 0, ExitFindings = 1, ExitError = 2 };

llvm::StringRef version();

/// Unregisters the options of LLVM's own passes, which would otherwise be
/// accepted, listed and suggested. Call it before declaring any.
void forgetLLVMOptions();

/// Fills the cl::opts that are alive. False, after a message, for a wrong call.
bool parseArguments(int argc, const char **argv, llvm::StringRef Overview);

/// Prints "launchfix: error: ..." and returns ExitError.
int fail(const llvm::Twine &Message);
int fail(llvm::Error Error);

/// Exit, or ExitError if standard output could not be written.
int finish(int Exit);

} // namespace launchfix

#endif
