// Stride loops over different ranges, such as a loop of vectors and one for the
// rest. The launch is sized for one range that holds them all, so that the room
// which the helper leaves after its end serves every counter.

#ifndef LAUNCHFIX_LEGALITY_ENVELOPE_H
#define LAUNCHFIX_LEGALITY_ENVELOPE_H

#include "Legality/Mapping.h"

namespace launchfix {

/// The range from 0 to the furthest end of the stride loops along D. Nothing,
/// unless it is known to hold all their ranges whenever it is not empty.
std::optional<Range> findEnvelope(const Trace &Device, const Mapping &Shape,
                                  unsigned D);

/// Whether a loop may have items although the envelope of Along is empty.
bool mayStartBelowZero(const Mapping &Shape, const ItemAxis &Along);

} // namespace launchfix

#endif
