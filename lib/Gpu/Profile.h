// What was measured of a program's kernels: by `launchfix measure -o`, or by
// Nsight Compute. Of `ncu --csv`, that is the details page, with a row for each
// metric, or the raw page, with a column for each.

#ifndef LAUNCHFIX_GPU_PROFILE_H
#define LAUNCHFIX_GPU_PROFILE_H

#include "Source/FileSystem.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace launchfix {

/// Of one or more runs of a kernel. A figure that was not collected is absent.
struct Measurement {
  uint64_t Calls = 0;
  /// Of all the calls together.
  std::optional<double> Seconds;
  /// From 0 to 1; the mean over that time.
  std::optional<double> Achieved;

  void add(const Measurement &Other);
};

/// The runs of one kernel with one block size.
struct ProfiledKernel {
  /// As the profiler spells it.
  std::string Name;
  Measurement Measured;
  std::optional<int64_t> Threads, Registers, StaticShared, DynamicShared;
};

/// The runs of one kernel with one block size and one grid, or with grids of
/// about one size.
struct ProfiledShape {
  std::string Name;
  Measurement Measured;
  std::optional<int64_t> Threads, FewestBlocks, Blocks;
  /// Of the GPU that they ran on. Empty, and 0, if not recorded.
  std::string Capability;
  int64_t Multiprocessors = 0;
};

struct Profile {
  /// In the order of their first runs; never empty.
  std::vector<ProfiledKernel> Kernels;
  /// Of the GPU that ran the first kernel. Empty, and 0, if not recorded.
  std::string Capability;
  int Multiprocessors = 0;
  /// The same runs, told apart by their grids too.
  std::vector<ProfiledShape> Shapes;

  void add(ProfiledKernel Runs);
};

llvm::Expected<Profile> parseProfile(llvm::StringRef Text);
llvm::Expected<Profile> readProfile(FileSystem &FS, llvm::StringRef Path);

} // namespace launchfix

#endif
