// Which threads an effect happens in.

#ifndef LAUNCHFIX_LEGALITY_GUARDS_H
#define LAUNCHFIX_LEGALITY_GUARDS_H

#include "Legality/Mapping.h"

namespace launchfix {

/// The bounds on the global index under which E happens.
std::vector<Range> guardsOf(const Mapping &Shape, const Effect &E,
                            unsigned Dimension);
/// Whether E happens only in the first thread, which every shape has.
bool isInFirstThread(const Mapping &Shape, const Effect &E, unsigned Dimension);
/// Whether E happens only in threads within Items.
bool isWithin(const Instance &Launch, const Mapping &Shape, const Effect &E,
              unsigned Dimension, const Range &Items);

inline bool isGuarded(const Instance &Launch, const Mapping &Shape,
                      const Effect &E, unsigned Dimension, const Range &Items) {
  return isWithin(Launch, Shape, E, Dimension, Items) ||
         isInFirstThread(Shape, E, Dimension);
}

} // namespace launchfix

#endif
