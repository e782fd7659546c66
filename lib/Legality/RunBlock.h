// Runs all threads of one block of a reduction, around its stride loop.

#ifndef LAUNCHFIX_LEGALITY_RUNBLOCK_H
#define LAUNCHFIX_LEGALITY_RUNBLOCK_H

#include "Legality/Mapping.h"

namespace launchfix {

struct ThreadRun {
  Trace Steps;
  /// What it reads of global memory outside the loop.
  std::set<Atom> Inputs;
  /// The number of effects before the first branch that earlier items decide.
  size_t Unswayed = SIZE_MAX;

  /// The one outermost loop.
  const Loop &loop() const { return Steps.Loops.front(); }
};

/// What one variable of one thread holds after the loop.
struct Partial {
  const ThreadRun *Thread;
  const LoopVariable *Variable;
  /// Among the loop's variables; the same in each thread.
  size_t Index;
};

struct BlockRun {
  /// An atomic or a write, in terms of the partial results and the bins.
  struct Update {
    const Effect *Source;
    Sym Address, Value;
    /// It happens if all of these hold.
    std::vector<Sym> Conditions;
    /// What a cell of shared memory held before.
    Sym Held;
  };

  std::vector<std::unique_ptr<ThreadRun>> Threads;
  std::map<Atom, Partial> Partials;
  /// What the loop's atomics have added to each zeroed cell of shared memory,
  /// and the array of that cell.
  std::map<Atom, Atom> Bins;
  /// The most that one item adds to each such array, if none takes from it.
  std::map<Atom, std::optional<int64_t>> MostBinned;
  /// All that the block does to global memory outside the loop.
  std::vector<Update> Results;
  /// The atomics on shared memory that were run despite their conditions.
  std::vector<Update> Skipped;
};

/// What __any_sync, __all_sync and their kin apply to the votes.
constexpr llvm::StringLiteral AnyVote = "any vote", AllVote = "all votes";

/// With FollowsReals, floating-point sums and conversions count as exact.
OrRefusal<BlockRun> runBlock(const Instance &Launch, int64_t Threads,
                             bool FollowsReals);

/// Whether Value, in the loop, may depend on earlier items of the thread.
bool dependsOnState(const ThreadRun &Thread, Sym Value);

/// Whether Value depends neither on those nor on the grid.
bool isSameInAllBlocks(const ThreadRun &Thread, Sym Value);

} // namespace launchfix

#endif
