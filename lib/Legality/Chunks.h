// Loops in which each thread takes a run of neighbouring items, as in
//
//   for (i = me * share; i < min((me + 1) * share, n); i++)
//
// Under one launch, it is proved that those runs hold each item of a range
// once. Nothing is said of what the loop's body does.

#ifndef LAUNCHFIX_LEGALITY_CHUNKS_H
#define LAUNCHFIX_LEGALITY_CHUNKS_H

#include "Legality/Mapping.h"

namespace launchfix {

struct ChunkLoop {
  LoopId Id;
  const LoopVariable *Counter;
  /// The item is Counter + Offset. This is the kernel's variable that holds it,
  /// or else that of Counter.
  unsigned Item;
  Sym Offset;
  Range Items;
  /// The conditions that only confine a thread to its run.
  std::set<Sym> Confining;
};

/// Along x.
std::vector<ChunkLoop> findChunks(const Instance &Launch);

} // namespace launchfix

#endif
