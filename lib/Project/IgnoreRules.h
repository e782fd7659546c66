// The patterns of .gitignore files. They are read here, not by git, which may
// be absent and which runs programs that a repository's settings name.

#ifndef LAUNCHFIX_PROJECT_IGNORERULES_H
#define LAUNCHFIX_PROJECT_IGNORERULES_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace launchfix {

class IgnoreRules {
public:
  /// Adds the lines of an ignore file that governs Folder. Later ones win.
  void add(llvm::StringRef Folder, llvm::StringRef Text);

  /// Path lies under every folder that was added.
  bool ignores(llvm::StringRef Path, bool IsFolder) const;

private:
  struct Rule {
    /// One glob for each component of the path; "**" stands for any number.
    std::vector<std::string> Globs;
    size_t FolderLength;
    bool Negated;
    bool FoldersOnly;
    bool Anchored;
  };
  std::vector<Rule> Rules;
};

} // namespace launchfix

#endif
