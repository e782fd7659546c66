// Two runs side by side: is the later one faster, and are its results the same?

#ifndef LAUNCHFIX_GPU_MEASURE_COMPARE_H
#define LAUNCHFIX_GPU_MEASURE_COMPARE_H

#include "Gpu/Measure/Recording.h"

namespace launchfix {

/// All the launches of a kernel in one run.
struct KernelTotal {
  std::string Name;
  uint64_t Calls = 0;
  double Seconds = 0;
  /// Costliest first; empty if it did not run.
  std::vector<const RecordedShape *> Shapes;
};

/// Costliest first.
std::vector<KernelTotal> totalByKernel(const Recording &Run);

struct KernelChange {
  /// Both have the name.
  KernelTotal Before, After;
};

struct TimeChange {
  /// By their time before, and then after.
  std::vector<KernelChange> Kernels;
  double Before = 0, After = 0;
  /// Where a run was cut short, the two did not do the same work. The times
  /// after are then for as many calls as were made before, and the totals are
  /// of the kernels that both reached.
  bool IsScaled = false;
};

TimeChange compareTimes(const Recording &Before, const Recording &After);

struct CopiesChange {
  enum Verdict {
    /// Both runs were seen whole, and every copy is the same.
    Identical,
    /// So is every copy that could be compared, but there may be more.
    Partial,
    NotCompared,
    /// They differ, and the program has been seen to repeat itself.
    Changed,
    /// They differ, as they do between two runs of one program.
    Unrepeatable,
    /// They differ, and nothing tells why.
    Different,
  } Is = NotCompared;
  /// The copies that were found to be the same.
  uint64_t Same = 0;
  /// The range of copies, from 1, that holds the first to differ.
  uint64_t First = 0, Last = 0;

  bool differs() const { return Is >= Changed; }
};

CopiesChange compareCopies(const Recording &Before, const Recording &After);

} // namespace launchfix

#endif
