// The driver has two dozen ways to copy memory. This is what they have in
// common.

#ifndef LAUNCHFIX_PROBE_TRANSFER_H
#define LAUNCHFIX_PROBE_TRANSFER_H

#include "Probe/Cupti.h"
#include <optional>
#include <vector>

namespace launchfix::probe {

struct Transfer {
  /// The first bytes; null for a CUDA array.
  const char *From = nullptr, *To = nullptr;
  /// Slices of rows of bytes, and how far apart they land.
  size_t Width = 0, Height = 1, Depth = 1;
  size_t RowPitch = 0, SlicePitch = 0;
  /// Only for an asynchronous copy.
  std::optional<Stream *> On = std::nullopt;

  uint64_t bytes() const { return Width * Height * Depth; }
};

std::vector<Call> copyingCalls();

/// None unless Id is among those.
std::optional<Transfer> transferOf(Call Id, const void *Parameters);

} // namespace launchfix::probe

#endif
