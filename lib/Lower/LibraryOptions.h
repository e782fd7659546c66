// A library's header may choose among definitions by a macro that a build, your
// code or another library sets. Only one choice is ever parsed.

#ifndef LAUNCHFIX_LOWER_LIBRARYOPTIONS_H
#define LAUNCHFIX_LOWER_LIBRARYOPTIONS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace launchfix {

class LibraryOptions {
public:
  explicit LibraryOptions(const clang::SourceManager &Sources)
      : Sources(Sources) {}

  /// Whether Where is in a library, and in a conditional on such a macro.
  bool select(clang::SourceLocation Where) const;

private:
  const clang::SourceManager &Sources;
  /// For each header, the answer from each offset on.
  mutable llvm::DenseMap<clang::FileID, std::map<unsigned, bool>> Known;
};

} // namespace launchfix

#endif
