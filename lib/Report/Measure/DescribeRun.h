// Puts a measured run, or two of them side by side, into a table and into JSON.

#ifndef LAUNCHFIX_REPORT_MEASURE_DESCRIBERUN_H
#define LAUNCHFIX_REPORT_MEASURE_DESCRIBERUN_H

#include "Gpu/Measure/Compare.h"
#include "Report/Occupancy/Document.h"
#include <map>

namespace launchfix {

struct SourceLine {
  std::string File;
  unsigned Line;
};

/// The launches that each shape may have come from; empty without sources.
using SourceLines = std::map<const RecordedShape *, std::vector<SourceLine>>;

Answer describeRun(const Recording &Run, const SourceLines &Lines);

/// Its fields are those of After, and one more. Lines are After's.
Answer describeComparison(const Recording &Before, const Recording &After,
                          const SourceLines &Lines);

// The parts that those two share.

/// A table lists no more kernels than this; JSON has all.
constexpr size_t MostKernelsShown = 30;

/// Name, cut short if it would fill a line.
std::string kernelCell(llvm::StringRef Name);
/// "16x16", or "64 to 127" for grids that share a row.
std::string gridCell(const RecordedShape &Shape);
std::string blockCell(const RecordedShape &Shape);
std::string sourceCell(const RecordedShape &Shape, const SourceLines &Lines);
/// "./app 10 on NVIDIA H100 (132 multiprocessors)"
std::string titleOf(const Recording &Run);
/// What went wrong or is missing. Subject is, say, "The command".
std::vector<std::string> mishapsOf(const Recording &Run,
                                   llvm::StringRef Subject);

} // namespace launchfix

#endif
