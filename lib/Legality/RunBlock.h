// Runs all threads of one block of a reduction, around its stride loop.

#ifndef LAUNCHFIX_LEGALITY_RUNBLOCK_H
#define LAUNCHFIX_LEGALITY_RUNBLOCK_H

#include "Legality/Mapping.h"

namespace launchfix {

struct ThreadRun {
  Trace Steps;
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
  struct GlobalAtomic {
    const Effect *Source;
    Sym Address, Value;
  };

  std::vector<std::unique_ptr<ThreadRun>> Threads;
  std::map<Atom, Partial> Partials;
  /// What the loop's atomics have added to each zeroed cell of shared memory.
  std::set<Atom> Bins;
  /// All that the block does to global memory, in terms of those two.
  std::vector<GlobalAtomic> Atomics;
};

OrRefusal<BlockRun> runBlock(const Instance &Launch, int64_t Threads);

/// Whether Value, in the loop, may depend on earlier items of the thread.
bool dependsOnState(const ThreadRun &Thread, Sym Value);

} // namespace launchfix

#endif
