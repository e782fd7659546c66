// Asks the driver about this machine's GPUs. The driver is loaded only here, at
// run time, so that launchfix builds and runs without one.

#ifndef LAUNCHFIX_GPU_QUERYDEVICES_H
#define LAUNCHFIX_GPU_QUERYDEVICES_H

#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace launchfix {

/// A limit that the driver is too old to know is 0.
struct Device {
  std::string Name;
  int Major = 0, Minor = 0;
  int Multiprocessors = 0;
  int WarpSize = 0;
  int Block[3] = {}, Grid[3] = {};
  int ThreadsPerBlock = 0, ThreadsPerMultiprocessor = 0;
  int BlocksPerMultiprocessor = 0;
  int RegistersPerBlock = 0, RegistersPerMultiprocessor = 0;
  int SharedPerBlock = 0, SharedPerBlockOptIn = 0, SharedPerMultiprocessor = 0;
  /// From our table, as the driver does not say; none for an unknown design.
  std::optional<int> CoresPerMultiprocessor;

  /// "8.6"
  std::string version() const;
  std::optional<int> cores() const;
  int threadsToFill() const {
    return Multiprocessors * ThreadsPerMultiprocessor;
  }
};

/// In the order of CUDA's device numbers. To find none is an error, which says
/// whether it is the driver or the GPU that is missing.
llvm::Expected<std::vector<Device>> queryDevices();

} // namespace launchfix

#endif
