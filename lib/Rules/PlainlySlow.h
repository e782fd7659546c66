// A finding that comes with no fix asks for work by hand, on a shape that may
// be a part of the algorithm. So it stands only if the launch is plainly slow.

#ifndef LAUNCHFIX_RULES_PLAINLYSLOW_H
#define LAUNCHFIX_RULES_PLAINLYSLOW_H

#include "Rules/Reasons.h"

namespace launchfix {

/// Why a finding of the rule Id may not be worth that work.
std::optional<Reason> whyNotPlainlySlow(const Instance &Launch,
                                        const Mapping &Shape, Rule Id);

} // namespace launchfix

#endif
