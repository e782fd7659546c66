// A file reduced to what bears on the headers that it includes.

#ifndef LAUNCHFIX_PROJECT_INCLUDESTEPS_H
#define LAUNCHFIX_PROJECT_INCLUDESTEPS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace launchfix {

struct IncludeStep {
  enum Kind {
    IncludeQuoted,
    IncludeAngled,
    /// Of a file that only the preprocessor can find.
    IncludeUnknown,
    /// #define or #undef.
    Define,
    If,
    /// An include guard, or a test that is true in every CUDA file.
    IfCertain,
    /// #else or #elif.
    Else,
    Endif,
    /// Anything else that could bear on a header that follows.
    Code,
  };
  Kind Is;
  /// The header, the macro that is defined, or the macros that are tested.
  std::vector<std::string> Names;
};

std::vector<IncludeStep> includeSteps(llvm::StringRef Text);

} // namespace launchfix

#endif
