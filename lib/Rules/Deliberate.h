// Most launches that look poor are meant that way, and a linter that cries wolf
// gets switched off.

#ifndef LAUNCHFIX_RULES_DELIBERATE_H
#define LAUNCHFIX_RULES_DELIBERATE_H

#include "Legality/Proof.h"

namespace launchfix {

inline constexpr const char *TiedBlock =
    "its block size is tied to shared memory or to a warp algorithm";

/// Why the shape is meant as it is, whatever could be done about it; else null.
const char *whyDeliberate(const Instance &Launch, const Mapping &Shape);
/// The same, once it is known what work there is and whether it can be moved.
const char *whyDeliberate(const Instance &Launch, const Proof &Found);

} // namespace launchfix

#endif
