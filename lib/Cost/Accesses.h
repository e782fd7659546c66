// Where in memory the neighbours of an item reach. Like Steps.h, it is an
// estimate, on which no proof may rest.

#ifndef LAUNCHFIX_COST_ACCESSES_H
#define LAUNCHFIX_COST_ACCESSES_H

#include "Legality/Mapping.h"

namespace launchfix {

/// The bytes in a line of the cache. An access takes a warp one turn for each
/// line that its lanes touch.
constexpr int64_t LineBytes = 128;

/// The lanes of a warp along x, y and z.
using Sides = std::array<int64_t, 3>;

struct Traffic {
  const Effect *Is;
  /// For each item.
  double Times;
  /// The bytes from one item's address to the next one's, in x, y and z, up to
  /// LineBytes. None where they follow no line, as in a lookup.
  std::array<std::optional<int64_t>, 3> Strides;

  /// Whether neighbours in Dimension reach the same element, or the next.
  bool isDenseAlong(unsigned Dimension) const;
  bool isRegular() const { return Strides[0] && Strides[1] && Strides[2]; }
  /// The lines that a regular access makes Warp touch. A dense run counts as
  /// one, since no warp could do better.
  int64_t linesFor(Sides Warp) const;
};

/// The reads and writes of the device's memory.
std::vector<Traffic> findAccesses(const Instance &Launch, const Mapping &Shape);

/// The lines that one item's accesses make Warp touch.
double linesFor(Sides Warp, llvm::ArrayRef<Traffic> All);

/// Whether a warp along y would touch fewer than one along x.
bool isDenseAlongY(const Instance &Launch, const Mapping &Shape);

} // namespace launchfix

#endif
