// What the parser says of a patched unit and did not say of the original. The
// places are in the patched text.

#ifndef LAUNCHFIX_DRIVER_NEWDIAGNOSTICS_H
#define LAUNCHFIX_DRIVER_NEWDIAGNOSTICS_H

#include "IR/Unit.h"

namespace launchfix {

class SourceFiles;

std::vector<Refusal> newErrors(const Unit &Before, const Unit &After);

/// Each name that is newly unused, and each other warning of a kind that Before
/// has none of. A fix may repeat or retype an expression that already drew one.
std::vector<Refusal> newWarnings(const Unit &Before, const Unit &After,
                                 SourceFiles &Patched);

/// The name that a warning calls unused; else empty.
llvm::StringRef unusedName(const Refusal &Warning);

} // namespace launchfix

#endif
