// Most launches that look poor are meant that way, and a linter that cries wolf
// gets switched off.

#ifndef LAUNCHFIX_RULES_DELIBERATE_H
#define LAUNCHFIX_RULES_DELIBERATE_H

#include "Legality/Proof.h"
#include "Rules/Reasons.h"

namespace launchfix {

/// Why the shape may be meant as it is, whatever could be done about it.
std::optional<Reason> whyDeliberate(const Instance &Launch,
                                    const Mapping &Shape);
/// The same, once it is known what work there is and whether it can be moved.
std::optional<Reason> whyDeliberate(const Instance &Launch, const Proof &Found);

bool isLaunchedByKernel(const Instance &Launch);

/// Why no fault is found with the block of a kernel that cooperates.
Reason whyBlockMayBeTied(const Instance &Launch);

} // namespace launchfix

#endif
