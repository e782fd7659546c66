// The one check of every mapping: do the results depend on more than the items?

#ifndef LAUNCHFIX_LEGALITY_LEAKS_H
#define LAUNCHFIX_LEGALITY_LEAKS_H

#include "Legality/Mapping.h"

namespace launchfix {

/// What the kernel's results depend on, other than its items.
struct Leaks {
  /// By dimension: a use of the shape itself (condition 2).
  std::array<Objection, 3> Geometry;
  /// State that passes between the iterations of a stride loop (condition 6).
  Objection Carried;
  /// Where the result of an atomic on global memory is used (condition 8).
  Span AtomicResult;
  std::array<bool, 3> UsesIndex{};
  /// Whether a thread tests that its stride loop has a first item.
  std::array<bool, 3> TestsFirstItem{};

  Objection anyGeometry() const;
};
Leaks findLeaks(const Instance &Launch, const Mapping &Shape);
/// The same, for one value that is used within a loop.
Leaks findLeaks(const Instance &Launch, const Mapping &Shape, Sym Value,
                LoopId Within);

} // namespace launchfix

#endif
