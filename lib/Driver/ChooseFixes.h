// Which of the planned fixes are applied.

#ifndef LAUNCHFIX_DRIVER_CHOOSEFIXES_H
#define LAUNCHFIX_DRIVER_CHOOSEFIXES_H

#include "Driver/Plan.h"
#include "Rewrite/Patch.h"

namespace launchfix {

/// One patch for each of Result.Fixes. Where the helper has no place, the
/// launches lose their fix and are told why.
std::vector<Patch> preparePatches(Plan &Result, const ProjectLayout &Project,
                                  SourceFiles &Sources);

/// The fixes to apply, by index.
std::set<size_t> chooseFixes(const Plan &Result, bool AllowUnsafe);

} // namespace launchfix

#endif
