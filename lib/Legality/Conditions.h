// The safety conditions, numbered as in docs/safety.md.

#ifndef LAUNCHFIX_LEGALITY_CONDITIONS_H
#define LAUNCHFIX_LEGALITY_CONDITIONS_H

#include "Legality/Proof.h"

namespace launchfix {

enum class Condition {
  None = 0,
  AllCodeSeen = 1,
  GeometryOnlyInIndex = 2,
  NoCooperation = 3,
  SameIndices = 4,
  AddedThreadsIdle = 5,
  RealStrideLoop = 6,
  IndependentWork = 7,
  OrderKept = 8,
  NothingWraps = 9,
  LocalEdit = 10,
};

/// Set by a test program alone, to show that the soundness test can fail.
inline Condition SkippedCondition = Condition::None;

inline bool enforces(Condition Wanted) { return Wanted != SkippedCondition; }

/// Why the kernel might do other work for an item under another shape, if that
/// has a thread or an iteration for each (conditions 1, 2, 3, 5 and 6).
Objection checkWork(const Instance &Launch, const Mapping &Shape);

/// The part of that which holds for any mapping: all code is seen, and no
/// thread works with another or waits for one (conditions 1 and 3).
Objection checkNoTeamwork(const Instance &Launch, const Mapping &Shape);

/// Threads that wait for each other may hang once they are scheduled otherwise.
Objection checkNoWaiting(const Trace &Device, const Mapping &Shape);

/// Why a block that cooperates might do other work for an item after other
/// items, in a mapping that keeps the block (condition 3).
Objection checkCooperation(const Instance &Launch, const Mapping &Shape);

/// Why items that had a thread each may have leant on their warp (condition 7).
Objection checkLockStep(const Instance &Launch, const Mapping &Shape);
/// A read of what the next item writes.
Objection checkNoPlainRace(const Instance &Launch, const Mapping &Shape);
/// Why one of Shape.Loops is no real stride loop (condition 6).
Objection checkStrideLoop(const Trace &Device, const Mapping &Shape, LoopId Id);

// These complete a proof that has its launch and its mapping.

/// Takes an axis whose size is not evident to have one thread, where the kernel
/// or the likely values say so, and has that tested. Comes before the mapping.
void assumeSingleAxes(Proof &Result);
/// Lets only x be resized, if the items of each old warp then share a new one:
/// the old block is a row of whole warps, as the helper's will be, or an even
/// part of one. Else false.
bool keepWarps(Proof &Result);
/// Whether the old shape ran the very items that a new one will (conditions 4
/// and 9), and what has to be tested for that.
void checkSameItems(Proof &Result);
/// The part of that which keeps what an axis counts and tests from wrapping.
void checkCounters(Proof &Result, const ItemAxis &Along);
/// Whether items that shared a thread may be parted (conditions 7 and 8).
void checkIndependence(Proof &Result);
/// The same for any two items. So a reduction's atomics stay apart from what it
/// reads.
void checkAnyOrder(Proof &Result);
/// Whether the kernel combines its items into results that are the same for
/// any number of blocks of the present size (condition 3).
void checkReduction(Proof &Result);

} // namespace launchfix

#endif
