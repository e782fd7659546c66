// What every subcommand shares: reading its arguments, and ending.
//
// A subcommand is `int runX(int argc, const char **argv)`. It declares its
// cl::opts as locals, so that its --help shows them and no others.

#ifndef LAUNCHFIX_TOOL_SUBCOMMAND_H
#define LAUNCHFIX_TOOL_SUBCOMMAND_H

#include "Commands/ExitStatus.h"
#include "llvm/Support/CommandLine.h"

namespace launchfix {

llvm::StringRef version();

/// Unregisters the options of LLVM's own passes, which would otherwise be
/// accepted, listed and suggested. Call it before declaring any.
void forgetLLVMOptions();

/// Fills the cl::opts that are alive. False, after a message, for a wrong call.
bool parseArguments(int argc, const char **argv, llvm::StringRef Overview);

template <class T> std::optional<T> ifGiven(const llvm::cl::opt<T> &Option) {
  return Option.getNumOccurrences() ? std::optional<T>(Option.getValue())
                                    : std::nullopt;
}

/// Exit, or ExitError if standard output could not be written.
int finish(int Exit);

} // namespace launchfix

#endif
