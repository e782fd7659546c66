// What `--arch` names: a compute capability, or a card, which also has a known
// number of multiprocessors.

#ifndef LAUNCHFIX_GPU_TARGET_H
#define LAUNCHFIX_GPU_TARGET_H

#include "Gpu/Architecture.h"
#include "llvm/Support/Error.h"

namespace launchfix {

struct Target {
  const Architecture *Arch = nullptr;
  /// Empty where only a compute capability was given.
  std::string Card;
  /// 0 if unknown.
  int Multiprocessors = 0;
  /// The "a" of sm_90a, which matters only to nvcc.
  std::string Suffix;

  /// The card, or else "sm_90".
  std::string name() const;
};

/// Takes "sm_90", "9.0", "H100", "NVIDIA GeForce GTX 1050" and the like. The
/// error lists what is known.
llvm::Expected<Target> parseTarget(llvm::StringRef Name);

} // namespace launchfix

#endif
