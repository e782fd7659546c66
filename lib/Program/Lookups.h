// The driver API, NVRTC, Jitify, CuPy and their like find a kernel by a string,
// and launch it where no edit can follow.

#ifndef LAUNCHFIX_PROGRAM_LOOKUPS_H
#define LAUNCHFIX_PROGRAM_LOOKUPS_H

#include "IR/Unit.h"
#include "Project/Repository.h"

namespace launchfix {

/// A string by which Kernel may be looked up; nowhere, if there is none.
Span findLookup(Repository &Files, const Function &Kernel);

} // namespace launchfix

#endif
