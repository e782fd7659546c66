// `launchfix measure`: run a command, and say where its GPU time went.

#ifndef LAUNCHFIX_COMMANDS_MEASURE_H
#define LAUNCHFIX_COMMANDS_MEASURE_H

#include "Driver/InspectionOptions.h"

namespace launchfix {

enum class MeasureFormat { Text, Json, Markdown };

struct MeasureOptions {
  std::vector<std::string> Command;
  /// The sources, if any, and the toolkit.
  InspectionOptions Asked;
  /// Stored runs: one to write, an earlier one, and one in place of Command.
  std::optional<std::string> Store, Against, Stored;
  std::optional<double> Seconds;
  std::optional<unsigned> Runs;
  MeasureFormat Output = MeasureFormat::Text;
};

/// Prints to the standard streams, and returns the exit status.
int measure(FileSystem &FS, const MeasureOptions &Given);

} // namespace launchfix

#endif
