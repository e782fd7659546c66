// Is a launch wrong, is it poor, or is it meant that way?

#ifndef LAUNCHFIX_RULES_RULES_H
#define LAUNCHFIX_RULES_RULES_H

#include "Legality/Proof.h"
#include "Rules/Rule.h"

namespace launchfix {

// BugRules.cpp
/// The kernel need not be known.
std::vector<Finding> findBugs(const Instance &Launch);

// SpeedRules.cpp
/// What is poor about the shape, given the work that the kernel divides.
std::vector<Finding> findSlowShapes(const Instance &Launch, const Work &Shape);

// Deliberate.cpp
inline constexpr const char *TiedBlock =
    "its block size is tied to shared memory or to a warp algorithm";
/// Why the shape is meant as it is, whatever could be done about it; else null.
const char *whyDeliberate(const Instance &Launch, const Work &Shape);
/// The same, once it is known what work there is and whether it can be moved.
const char *whyDeliberate(const Instance &Launch, const Proof &Found);
/// The number of items, where it is known before run time.
std::optional<int64_t> knownWork(const Instance &Launch, const Work &Shape);

} // namespace launchfix

#endif
