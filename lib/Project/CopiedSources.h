// Scripts that compile a source away from its folder, where an #include of its
// neighbour would fail.

#ifndef LAUNCHFIX_PROJECT_COPIEDSOURCES_H
#define LAUNCHFIX_PROJECT_COPIEDSOURCES_H

#include "Source/SourceFiles.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

/// Whether Script has a call that compiles the text that it is given in a
/// folder of its own, as PyTorch's load_inline does.
bool compilesTextElsewhere(llvm::StringRef Script);

/// Whether Script, with those that it runs or includes, compiles the text of
/// File in another folder or from a pipe, without Header and with no include
/// path that leads back. Kept holds the paths of the repository's files.
bool copiesTextElsewhere(llvm::StringRef Script, llvm::StringRef Header,
                         llvm::StringRef File, llvm::StringRef Root,
                         const llvm::StringSet<> &Kept, SourceFiles &Sources);

} // namespace launchfix

#endif
