// The three graphs of NVIDIA's spreadsheet: occupancy as one of block size,
// registers and shared memory varies, and the other two stay.

#ifndef LAUNCHFIX_REPORT_OCCUPANCY_GRAPH_H
#define LAUNCHFIX_REPORT_OCCUPANCY_GRAPH_H

#include "Gpu/Calculator.h"

namespace launchfix {

struct Point {
  int64_t X;
  double Fraction;
};

/// A staircase, since every resource is handed out in units.
struct Graph {
  /// The name of the x axis.
  llvm::StringRef Axis;
  /// Each holds from just after the one before up to its own X.
  std::vector<Point> Steps;
  /// May lie beyond the last step.
  Point Current;

  int64_t end() const { return Steps.back().X; }
  double at(int64_t X) const;
  /// A few round values to label the x axis with.
  std::vector<int64_t> ticks() const;
};

std::vector<Graph> graphsOf(const Architecture &Arch, const Demand &Block);

} // namespace launchfix

#endif
