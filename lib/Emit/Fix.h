// All the new text that mends one or more launches.

#ifndef LAUNCHFIX_EMIT_FIX_H
#define LAUNCHFIX_EMIT_FIX_H

#include "Source/Edit.h"

namespace launchfix {

/// Applied whole or not at all. One fix may serve several launches.
struct Fix {
  std::vector<Edit> Edits;
  /// The places where the new text calls into launchfix.cuh.
  std::vector<Span> HelperUses;
  /// What may change in the results; empty for a safe fix.
  std::string Caveat;

  bool isSafe() const { return Caveat.empty(); }
};

} // namespace launchfix

#endif
