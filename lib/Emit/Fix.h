// All the new text that mends one or more launches.

#ifndef LAUNCHFIX_EMIT_FIX_H
#define LAUNCHFIX_EMIT_FIX_H

#include "Emit/Hints.h"
#include "Source/Edit.h"
#include <map>

namespace launchfix {

struct EditedKernel {
  /// The dimensions whose old number of threads the added parameters receive.
  std::vector<unsigned> Bounds;
  bool ExchangesAxes = false;
  /// Whether its indexes are meant to get other types.
  bool Widens = false;
  /// The dimension whose blocks have become the turns of a loop. An added
  /// parameter receives their old number.
  std::optional<unsigned> LoopsAlong;
};

/// Applied whole or not at all. One fix may serve several launches.
struct Fix {
  std::vector<Edit> Edits;
  /// The places where the new text calls into launchfix.cuh.
  std::vector<Span> HelperUses;
  /// What may change in the results; empty for a safe fix.
  std::string Caveat;
  /// The launches whose block the helper will choose, with what it is told.
  std::map<Span, Hints> NewBlocks;
  /// The launches whose kernel it edits.
  std::map<Span, EditedKernel> EditedKernels;
  /// Whether its helper is launchfix_cl.h.
  bool IsOpenCl = false;

  bool isSafe() const { return Caveat.empty(); }
};

} // namespace launchfix

#endif
