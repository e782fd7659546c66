// The launches of a program, each with what the compiler and the profiler say
// of it.

#ifndef LAUNCHFIX_GPU_LAUNCHFIGURES_H
#define LAUNCHFIX_GPU_LAUNCHFIGURES_H

#include "Gpu/Calculator.h"
#include "Gpu/KernelName.h"
#include "Gpu/Profile.h"

namespace launchfix {

enum class FixKind { None, Safe, Unsafe };

/// Where a launch's block comes from.
enum class BlockSource { Written, Helper, HelperLight, Unknown };

/// One launch of one instantiation of a kernel.
struct LaunchFigures {
  explicit LaunchFigures(llvm::StringRef Kernel) : Kernel(Kernel) {}

  KernelName Kernel;
  /// Empty for a kernel that only the profile knows.
  std::string File;
  unsigned Line = 0, Column = 0;

  /// Absent where they are decided at run time.
  std::optional<int64_t> Threads, DynamicShared;
  /// The kernel's part of the demand; absent if it could not be compiled.
  std::optional<Demand> Needs;

  BlockSource Block = BlockSource::Written;
  FixKind Fix = FixKind::None;
  BlockSource FixedBlock = BlockSource::Written;

  std::optional<Measurement> Measured;
  std::vector<std::string> Notes;

  // Each is absent where a part is unknown. An unknown dynamic size counts as
  // 0.
  /// All but the threads.
  std::optional<Demand> kernel() const;
  std::optional<Demand> now(const Architecture &Arch) const;
  std::optional<Demand> afterFix(const Architecture &Arch) const;

private:
  std::optional<Demand> withBlock(BlockSource Source,
                                  const Architecture &Arch) const;
};

/// Launches with their measurements, costliest first. A launch that ran with
/// several block sizes is listed for each, and a kernel that ran but has no
/// launch among Launches is listed too.
std::vector<LaunchFigures> joinProfile(llvm::ArrayRef<LaunchFigures> Launches,
                                       const Profile &Measured);

} // namespace launchfix

#endif
