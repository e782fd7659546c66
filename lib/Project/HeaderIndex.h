// Finds a header anywhere in a repository, for when no flag says where it is.

#ifndef LAUNCHFIX_PROJECT_HEADERINDEX_H
#define LAUNCHFIX_PROJECT_HEADERINDEX_H

#include "Project/ParseJob.h"
#include "Source/FileSystem.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace launchfix {

class HeaderIndex {
public:
  HeaderIndex(FileSystem &FS, llvm::StringRef Root);

  /// The nearest file to Includer whose path ends in Name. As on Windows,
  /// backslashes will do, and so will the wrong case.
  std::optional<FoundHeader> find(llvm::StringRef Name,
                                  llvm::StringRef Includer) const;

private:
  FileSystem &FS;
  /// By file name, in lower case.
  llvm::StringMap<std::vector<std::string>> Paths;
};

} // namespace launchfix

#endif
