// A command that runs as if the user had typed it: in the same process group,
// so that it keeps the terminal.

#ifndef LAUNCHFIX_GPU_MEASURE_PROCESS_H
#define LAUNCHFIX_GPU_MEASURE_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>

namespace launchfix {

/// Where a command's output goes.
enum class Output { Passed, ToStandardError, Discarded };

/// Whether Done came true within Seconds.
bool waitUntil(llvm::function_ref<bool()> Done, double Seconds);

class Process {
public:
  /// Variables are NAME=VALUE, on top of our own. From now on, a signal that
  /// would end launchfix is passed to the command instead.
  static llvm::Expected<Process> start(llvm::ArrayRef<std::string> Command,
                                       llvm::ArrayRef<std::string> Variables,
                                       Output Sent);

  /// As waitpid gives it; none while the command runs.
  std::optional<int> status();
  /// Ends the command and all that it started, by force if they take long.
  void end();

  /// Whether such a signal came.
  static bool wasInterrupted();

private:
  explicit Process(pid_t Id) : Id(Id) {}

  pid_t Id;
  std::optional<int> Status;
};

} // namespace launchfix

#endif
