// Is a launch wrong, or is it poor? Runs the rules of Checks.h.

#ifndef LAUNCHFIX_RULES_RULES_H
#define LAUNCHFIX_RULES_RULES_H

#include "Legality/Mapping.h"
#include "Rules/Rule.h"

namespace launchfix {

/// The kernel need not be known.
std::vector<Finding> findBugs(const Instance &Launch);

/// What is poor about the shape, given the work that the kernel divides.
std::vector<Finding> findSlowShapes(const Instance &Launch,
                                    const Mapping &Shape);

/// A small hard-coded grid under a loop that no mapping need describe.
std::optional<Finding> findSmallGrid(const Instance &Launch);

/// Whether a finding asks only for more or fewer warps in each block.
inline bool isAboutWarpsPerBlock(const Finding &Found) {
  return Found.Id == Rule::HardCodedBlock || Found.Id == Rule::SmallBlock ||
         Found.Id == Rule::UnderfilledGrid || Found.Id == Rule::LowOccupancy;
}

} // namespace launchfix

#endif
