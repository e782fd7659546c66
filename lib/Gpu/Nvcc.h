// Only the compiler knows how many registers a kernel takes, so ask it.

#ifndef LAUNCHFIX_GPU_NVCC_H
#define LAUNCHFIX_GPU_NVCC_H

#include "Gpu/Calculator.h"
#include "Gpu/KernelName.h"
#include "Gpu/Target.h"
#include "Project/CompileFlags.h"

namespace launchfix {

struct CompiledKernel {
  KernelName Name;
  /// Without threads.
  Demand Needs;
};

struct CompiledUnit {
  std::vector<CompiledKernel> Kernels;
  /// It calls device code of another file, so linking may raise the figures.
  bool NeedsLinking = false;

  /// Symbol may be mangled by Clang. Null unless exactly one kernel fits.
  const CompiledKernel *find(llvm::StringRef Symbol) const;
};

class Nvcc {
public:
  /// CudaPath is a toolkit's folder, or empty to search.
  static llvm::Expected<Nvcc> find(llvm::StringRef CudaPath, const Target &Gpu);

  /// What it compiles for: the nearest to the target that it supports.
  const std::string &arch() const { return Arch; }
  bool isExact() const { return IsExact; }

  /// Compiles the device code of File in a temporary folder. Of Arguments, the
  /// user's own, it takes those that change a kernel's registers, such as -G.
  /// The error holds the compiler's first.
  llvm::Expected<CompiledUnit>
  compile(llvm::StringRef File, const CompileFlags &Flags,
          llvm::ArrayRef<std::string> Arguments) const;

private:
  std::string Program, Arch;
  bool IsExact = false;
  int MaxRegisters = 0;
};

} // namespace launchfix

#endif
