// What the helper should know of a kernel. Hints bear on speed alone, and most
// kernels need none.

#ifndef LAUNCHFIX_EMIT_HINTS_H
#define LAUNCHFIX_EMIT_HINTS_H

#include "Emit/HelperCall.h"

namespace launchfix {

struct Proof;

struct Hints {
  /// What an item takes, by the options of the helper that docs/helper.md
  /// describes.
  enum Weight { Usual, Light, Heavy, Uneven, Scattered, Copying };
  Weight Items = Usual;
  /// The dimension in which neighbouring items reach neighbouring memory.
  unsigned Contiguous = 0;
  /// The threads along x, where a warp should span y as well; else 0.
  unsigned TileWidth = 0;

  /// Whether the helper does better if it knows how small the old block was.
  bool NeedsOldBlock = false;

  std::vector<HelperCall::Option> options() const;
};

Hints findHints(const Proof &Found);

} // namespace launchfix

#endif
