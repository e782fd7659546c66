// The chosen patches, sorted by the file that they change.

#ifndef LAUNCHFIX_REWRITE_FILECHANGE_H
#define LAUNCHFIX_REWRITE_FILECHANGE_H

#include "Rewrite/Patch.h"
#include "llvm/Support/Error.h"

namespace launchfix {

struct FileChange {
  llvm::StringRef File;
  /// None for a new file.
  std::optional<llvm::StringRef> Before;
  std::string After;
  /// What leads from one to the other: in order, each once.
  std::vector<Edit> Edits;
  bool IsHelper = false;
};

/// Helpers come first, then sources by path. It is an error if edits collide.
llvm::Expected<std::vector<FileChange>>
mergePatches(llvm::ArrayRef<Patch> Patches, const std::set<size_t> &Chosen,
             SourceFiles &Sources);

} // namespace launchfix

#endif
