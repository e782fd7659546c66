// One launch of one kernel: where the host's values meet the kernel's trace.

#ifndef LAUNCHFIX_LEGALITY_INSTANCE_H
#define LAUNCHFIX_LEGALITY_INSTANCE_H

#include "Program/Program.h"
#include "Symbolic/Facts.h"

namespace launchfix {

constexpr std::array<unsigned, 3> Dimensions{0, 1, 2};
constexpr int64_t WarpSize = 32;
constexpr int64_t MaxThreads = 1024;
/// One block of this many threads finishes as soon as any grid would.
constexpr int64_t SmallBlock = 256;

/// `blockDim * gridDim`, and `blockIdx * blockDim + threadIdx`.
Sym threadTotal(unsigned Dimension);
Sym threadPosition(unsigned Dimension);

/// The value in this build, where that is known.
inline std::optional<int64_t> known(Sym Value) {
  return Value.current().constant();
}

struct Instance {
  /// Source must have been reached.
  Instance(Program &Code, const Launch &Source);
  /// With the kernel of Other, which may be from another parse.
  Instance(Program &Code, const Launch &Source, const Instance &Other);
  /// An enqueue, with one of the kernels that it may run, or with null.
  Instance(Program &Code, const Launch &Source, const Function *Enqueued);
  void takeKernel(const Instance &Other);

  Program *Code;
  const Launch *Source;
  /// Null, all three, if the kernel is not known.
  const Function *Kernel = nullptr;
  const Trace *Device = nullptr;
  FindCallee Callees;

  std::array<Sym, 3> Grid, Block;
  std::vector<Sym> Arguments;
  /// What holds of those values when the host comes to the launch.
  std::vector<Sym> Conditions;
  /// Whether the values are only likely, which is no ground for a safe fix.
  bool IsBelieved = false;

  const LaunchSite &site() const { return *Source->Site; }
  /// Null for a launch of CUDA's.
  const NdRange *openCl() const {
    return Source->Values->OpenCl ? &*Source->Values->OpenCl : nullptr;
  }
  Sym total(unsigned Dimension) const {
    return Grid[Dimension] * Block[Dimension];
  }
  /// Whether the threads of a block work together (condition 3).
  bool cooperates() const;
  Sym blocks() const { return Grid[0] * Grid[1] * Grid[2]; }
  Sym threadsPerBlock() const { return Block[0] * Block[1] * Block[2]; }
  bool isOneThread() const {
    return (blocks() * threadsPerBlock()).resolved() == 1;
  }

  /// This launch with the values that it very likely has.
  Instance believed() const;
  /// Whether launchfix.cuh has a part in its shape.
  bool usesHelper() const;

  /// The number or pointer in a struct argument that A is; else null.
  const Field *fieldOf(Atom A) const;

  /// A value of the kernel, with this launch's arguments and sizes in it.
  Sym bind(Sym Value) const;
  /// What the host knows when it comes to the launch.
  Facts facts() const;
  /// That, and that threadIdx is below the size of the block.
  Facts factsInBlock() const;
  /// Whether two values of the kernel are the same under this launch.
  bool provesEqual(Sym A, Sym B) const;
};

} // namespace launchfix

#endif
