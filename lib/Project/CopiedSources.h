// Scripts that compile a source away from its folder, where an #include of its
// neighbour would fail.

#ifndef LAUNCHFIX_PROJECT_COPIEDSOURCES_H
#define LAUNCHFIX_PROJECT_COPIEDSOURCES_H

#include "llvm/ADT/StringRef.h"

namespace launchfix {

/// Whether Script has a call that compiles the text that it is given in a
/// folder of its own, as PyTorch's load_inline does.
bool compilesTextElsewhere(llvm::StringRef Script);

/// Whether Script, whose text is Text, compiles that of File in another folder
/// or from a pipe, without Header and with no include path that leads back.
bool copiesTextElsewhere(llvm::StringRef Script, llvm::StringRef Text,
                         llvm::StringRef Header, llvm::StringRef File,
                         llvm::StringRef Root);

} // namespace launchfix

#endif
