// Clang, nvcc and Nsight Compute each spell a kernel's name in their own way:
//
//   _ZN5tilesL7reverseIfLj128ELb0EEEvPKT_PS1_
//   _ZN5tiles7reverseIfLj128ELb0EEEvPKT_PS1_
//   void tiles::reverse<float, 128, 0>(const T1 *, T1 *)
//
// This is what the spellings have in common.

#ifndef LAUNCHFIX_GPU_KERNELNAME_H
#define LAUNCHFIX_GPU_KERNELNAME_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace launchfix {

class KernelName {
public:
  /// Spelling is mangled, demangled or a bare name.
  explicit KernelName(llvm::StringRef Spelling);

  /// "tiles::reverse<float, 128u, false>"
  const std::string &readable() const { return Readable; }

  /// With the parameters, which tell overloads apart.
  const std::string &full() const { return Demangled; }

  /// Whether both are spelled alike, once demangled.
  bool is(const KernelName &Other) const {
    return Demangled == Other.Demangled;
  }

  /// Whether no part that both spellings have tells them apart.
  bool mayBe(const KernelName &Other) const;

private:
  std::string Demangled, Readable;
  /// "::tiles::reverse". The profiler may drop outer namespaces.
  std::string Path;
  std::optional<std::string> TemplateArguments, Parameters;
};

} // namespace launchfix

#endif
