// What the kernels of a plan take on one GPU, and the findings that follow.

#ifndef LAUNCHFIX_DRIVER_KERNELRESOURCES_H
#define LAUNCHFIX_DRIVER_KERNELRESOURCES_H

#include "Driver/Plan.h"
#include "Frontend/ParseFiles.h"
#include "Gpu/LaunchFigures.h"
#include "Gpu/Nvcc.h"
#include "Source/SourceFiles.h"
#include <map>

namespace launchfix {

class KernelResources {
public:
  /// Runs nvcc on each file that holds a launched kernel, with the flags that
  /// the file was parsed with. A file that does not compile is a warning; only
  /// a missing nvcc is an error.
  static llvm::Expected<KernelResources> compile(FileSystem &FS,
                                                 const Plan &Launches,
                                                 const Target &Gpu,
                                                 const ParseOptions &Options);

  /// For PlanOptions::CheckResources.
  std::vector<Finding> check(const KnownShape &Shape) const;

  std::vector<LaunchFigures> figuresOf(const Plan &Launches,
                                       SourceFiles &Sources) const;

  std::vector<std::string> Warnings;

private:
  LaunchFigures figuresOf(const KnownShape &Shape) const;

  Target Gpu;
  /// Those that compiled.
  std::map<std::string, CompiledUnit> Units;
};

} // namespace launchfix

#endif
