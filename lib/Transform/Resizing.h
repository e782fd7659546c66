// The search for a way to resize one launch: as the kernel stands, or with the
// least change to it.

#ifndef LAUNCHFIX_TRANSFORM_RESIZING_H
#define LAUNCHFIX_TRANSFORM_RESIZING_H

#include "Legality/Proof.h"
#include "Transform/KernelEdit.h"

namespace launchfix {

struct Remedy : Proof {
  std::optional<KernelEdit> Edit;

  llvm::ArrayRef<AddedParameter> addedParameters() const {
    return Edit ? Edit->parameters() : llvm::ArrayRef<AddedParameter>();
  }
};

/// Under this very edit.
Remedy resize(KernelEdit Edit, Coverage Allowed);
/// The first that is safe; failing that, the one that came nearest.
Remedy findRemedy(const Instance &Launch, Coverage Allowed,
                  SourceFiles &Sources);

/// Turns the kernel of a remedy into grid-stride loops, where that is possible.
void useStrideLoops(Remedy &Found, SourceFiles &Sources);

} // namespace launchfix

#endif
