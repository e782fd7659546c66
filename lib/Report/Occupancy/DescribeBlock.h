// Puts the calculator's answer for one block into words, and into JSON.

#ifndef LAUNCHFIX_REPORT_OCCUPANCY_DESCRIBEBLOCK_H
#define LAUNCHFIX_REPORT_OCCUPANCY_DESCRIBEBLOCK_H

#include "Gpu/Target.h"
#include "Report/Occupancy/Document.h"
#include "llvm/Support/JSON.h"

namespace launchfix {

/// "H100: compute capability 9.0 (Hopper), 132 multiprocessors"
std::string describeTarget(const Target &Gpu);
llvm::json::Object targetToJSON(const Target &Gpu);

/// The occupancy, its cause, the best sizes and the graphs.
Section describeBlock(const Architecture &Arch, const Demand &Block);
llvm::json::Object blockToJSON(const Architecture &Arch, const Demand &Block);

/// The grids for Items items; nothing where Block cannot launch.
std::vector<Fact> describeGrid(const Target &Gpu, const Demand &Block,
                               uint64_t Items);
llvm::json::Object gridToJSON(const Target &Gpu, const Demand &Block,
                              uint64_t Items);

/// Adds the fields of From to Into.
void merge(llvm::json::Object &Into, llvm::json::Object From);

} // namespace launchfix

#endif
