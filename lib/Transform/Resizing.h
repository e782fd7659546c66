// The search for a way to resize one launch: as the kernel stands, or with the
// least change to it.

#ifndef LAUNCHFIX_TRANSFORM_RESIZING_H
#define LAUNCHFIX_TRANSFORM_RESIZING_H

#include "Legality/Proof.h"
#include "Transform/KernelEdit.h"

namespace launchfix {

struct Resizing : Proof {
  std::optional<KernelEdit> Edit;
  /// Whether one thread, and not the old shape, has to run where a test fails.
  bool FallsBackOnOneThread = false;

  llvm::ArrayRef<AddedParameter> addedParameters() const {
    return Edit ? Edit->parameters() : llvm::ArrayRef<AddedParameter>();
  }
};

/// Under this very edit.
Resizing resize(KernelEdit Edit, Coverage Allowed);
/// The first that is safe; failing that, the one that came nearest.
Resizing findResizing(const Instance &Launch, Coverage Allowed,
                      SourceFiles &Sources);

/// A way to change the grid alone, where whole blocks take the items. Nothing,
/// if no loop does or could stride over blocks.
std::optional<Resizing> findGridResizing(const Instance &Launch,
                                         SourceFiles &Sources);

/// A way to put the launch's own warps into other blocks.
Resizing findRegrouping(const Instance &Launch, SourceFiles &Sources);

/// Exchanges x and y, if memory runs along y and that is possible.
void useAxesExchanged(Resizing &Found, SourceFiles &Sources);

/// Turns the kernel of a resizing into grid-stride loops, where that is
/// possible. Unless they are needed, they must leave its rounding alone too.
void useStrideLoops(Resizing &Found, bool IsNeeded, SourceFiles &Sources);

} // namespace launchfix

#endif
