// The scripts that list a project's files one by one, for a sandbox, a package
// or an installation. A new header is left out of such a list.

#ifndef LAUNCHFIX_PROJECT_FILELISTS_H
#define LAUNCHFIX_PROJECT_FILELISTS_H

#include "Source/SourceFiles.h"

namespace launchfix {

struct FileList {
  /// The entry for the listed file.
  Span Entry;
  /// Whether the compiler sees only what is listed, as under Bazel.
  bool IsSandbox = false;
};

/// The first word of Text, a script in Folder, that is a name or a pattern for
/// File. Unless patterns are anchored there, only the ends of paths are
/// compared.
llvm::StringRef findEntry(llvm::StringRef Text, llvm::StringRef File,
                          llvm::StringRef Folder, bool IsAnchored);

/// The lists, from the folder of File up to Root, that have it and not Header.
std::vector<FileList> findListsWithout(llvm::StringRef Header,
                                       llvm::StringRef File,
                                       llvm::StringRef Root,
                                       SourceFiles &Sources);

} // namespace launchfix

#endif
