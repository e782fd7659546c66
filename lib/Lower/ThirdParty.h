// The headers of C, C++, CUDA, OpenCL and PyTorch mean the same on every
// platform, however many branches they have. Of no other library is that known.

#ifndef LAUNCHFIX_LOWER_THIRDPARTY_H
#define LAUNCHFIX_LOWER_THIRDPARTY_H

#include "Lower/LibraryOptions.h"

namespace clang {
class MacroInfo;
} // namespace clang

namespace launchfix {

class Gaps;

/// Whether Where is in the header of such another library.
bool isThirdParty(clang::SourceLocation Where,
                  const clang::SourceManager &Sources);

/// Whether an option of such a library selects Text or a part of it.
bool hasOptionalPart(clang::SourceRange Text, const Gaps &Unseen,
                     const clang::SourceManager &Sources);

/// Whether an option of such a library selects or replaces this definition.
bool isOptionalMacro(llvm::StringRef Name, const clang::MacroInfo &Macro,
                     const LibraryOptions &Options,
                     const clang::SourceManager &Sources);

} // namespace launchfix

#endif
