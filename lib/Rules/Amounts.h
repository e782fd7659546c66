// How much work a launch has and reaches, as this build compiles it. That is
// enough for a finding, and not for a proof.

#ifndef LAUNCHFIX_RULES_AMOUNTS_H
#define LAUNCHFIX_RULES_AMOUNTS_H

#include "Legality/Mapping.h"

namespace launchfix {

/// Less work than this gains nothing from larger blocks.
constexpr int64_t MuchWork = 1024;
/// A thread ends this many short items in about the time that a launch takes.
constexpr int64_t FewTurns = 16;
/// This many blocks reach at most half of a large GPU's multiprocessors.
constexpr int64_t FewBlocks = 64;
/// A round number above this is a limit rather than a guess at a device's size.
constexpr int64_t MaxGuessedGrid = 512;

/// Whether a number of blocks seems to stand for the size of some device.
bool looksLikeGuess(int64_t Blocks);

/// The number of items, where it is known before run time.
std::optional<int64_t> knownWork(const Instance &Launch, const Mapping &Shape);

/// The items along a guarded axis that get no thread, where that is known.
std::optional<int64_t> missedItems(const Instance &Launch,
                                   const ItemAxis &Along);

/// The constant, if Value is the lesser of one and of something else.
std::optional<int64_t> capOf(Sym Value);

/// Whether A >= B follows from what the host knows.
bool provesNow(const Instance &Launch, Sym A, Sym B);

/// A division that Value is made from, whose operands pass Test; else null.
Atom findDivision(Sym Value, llvm::function_ref<bool(Sym, Sym)> Test);
/// Whether a count that is not known looks like the number of an earlier
/// launch's blocks, as (n + 255) / 256 does.
bool mayCountBlocks(Sym Count);
/// Whether the grid is the number of items divided by something, rounded down.
bool roundsDown(const Instance &Launch, const ItemAxis &Along);

/// The count that is divided by the block to give the grid along D.
std::optional<Sym> roundedCount(const Instance &Launch, unsigned D);
/// Whether a thread may reach items other than its own.
bool takesSeveralItems(const Instance &Launch, const Mapping &Shape,
                       unsigned D);

} // namespace launchfix

#endif
