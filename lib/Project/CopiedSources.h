// Scripts that compile a source away from its folder, where an #include of its
// neighbour would fail.

#ifndef LAUNCHFIX_PROJECT_COPIEDSOURCES_H
#define LAUNCHFIX_PROJECT_COPIEDSOURCES_H

#include "llvm/ADT/StringRef.h"

namespace launchfix {

/// Whether Script has a call that compiles the text that it is given in a
/// folder of its own, as PyTorch's load_inline does.
bool compilesTextElsewhere(llvm::StringRef Script);

/// Whether Script compiles the text of File in another folder, or from a pipe,
/// with no include path that could lead back.
bool copiesTextElsewhere(llvm::StringRef Script, llvm::StringRef Header,
                         llvm::StringRef File, llvm::StringRef Folder);

} // namespace launchfix

#endif
