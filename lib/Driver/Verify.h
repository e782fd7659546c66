// Proves the text that ships. The patched files are parsed again in memory, and
// a fix stands only if no error or warning is new, its calls fit their kernels,
// and an edited kernel does for each item what the original did.

#ifndef LAUNCHFIX_DRIVER_VERIFY_H
#define LAUNCHFIX_DRIVER_VERIFY_H

#include "Driver/Plan.h"
#include "Frontend/ParseFiles.h"
#include "Rewrite/FileChange.h"

namespace launchfix {

class Program;

/// Takes the fixes that fail out of Chosen, each whole, and tells their
/// launches why. Patches has one for each of Result.Fixes, and may have more.
llvm::Error verifyFixes(Plan &Result, llvm::ArrayRef<Patch> Patches,
                        std::set<size_t> &Chosen, Program &Code,
                        const ParseOptions &Options, SourceFiles &Sources);

} // namespace launchfix

#endif
