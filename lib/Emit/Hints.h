// What the helper should know of a kernel. Hints bear on speed alone.

#ifndef LAUNCHFIX_EMIT_HINTS_H
#define LAUNCHFIX_EMIT_HINTS_H

namespace launchfix {

struct Proof;

struct Hints {
  /// Whether some items take longer than others.
  bool IsUneven = false;
  /// The dimension in which neighbouring items write neighbouring memory.
  unsigned Contiguous = 0;
};

Hints findHints(const Proof &Found);

} // namespace launchfix

#endif
