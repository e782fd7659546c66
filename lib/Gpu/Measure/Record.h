// Runs a command with the probe in each of its processes that starts CUDA.

#ifndef LAUNCHFIX_GPU_MEASURE_RECORD_H
#define LAUNCHFIX_GPU_MEASURE_RECORD_H

#include "Gpu/Measure/Process.h"
#include "Gpu/Measure/Recording.h"
#include <cmath>

namespace launchfix {

struct RecordOptions {
  std::vector<std::string> Command;
  /// From findCupti.
  std::string Cupti;
  /// After this long, the command is ended.
  double Seconds = INFINITY;
  Output Sent = Output::Passed;
};

/// A command that fails or crashes is recorded like any other. It is an error
/// that it could not be started or watched.
llvm::Expected<Recording> record(const RecordOptions &Given);

} // namespace launchfix

#endif
