// Puts a program's launches into a table, and into JSON.

#ifndef LAUNCHFIX_REPORT_OCCUPANCY_DESCRIBELAUNCHES_H
#define LAUNCHFIX_REPORT_OCCUPANCY_DESCRIBELAUNCHES_H

#include "Gpu/LaunchFigures.h"
#include "Report/Occupancy/Document.h"
#include "llvm/Support/JSON.h"

namespace launchfix {

/// A row for each launch, with their notes below, and a section with graphs for
/// each whose figures are known.
Document describeLaunches(const Architecture &Arch,
                          llvm::ArrayRef<LaunchFigures> Launches);

llvm::json::Array launchesToJSON(const Architecture &Arch,
                                 llvm::ArrayRef<LaunchFigures> Launches);

} // namespace launchfix

#endif
