// What this machine offers a parse: Clang's own headers, a C++ library and a
// CUDA toolkit. Built-in declarations stand in for the last two.

#ifndef LAUNCHFIX_FRONTEND_TOOLCHAIN_H
#define LAUNCHFIX_FRONTEND_TOOLCHAIN_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace launchfix {

struct Toolchain {
  /// The folder of cuda_runtime.h; empty where there is no toolkit.
  std::string ToolkitHeaders;
  std::string ClangHeaders;
  /// Where <...> is looked for after the project's folders, in order.
  std::vector<std::string> SystemFolders;
  /// The arguments of `clang -cc1` that every parse shares.
  std::vector<std::string> Arguments;
};

/// CudaPath is as in ParseOptions.
llvm::Expected<Toolchain> findToolchain(llvm::StringRef CudaPath);

/// The error that findToolchain would give, without the work.
llvm::Error checkToolchain(llvm::StringRef CudaPath);

} // namespace launchfix

#endif
