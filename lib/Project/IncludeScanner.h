// Follows a file's #include lines through the user's headers, in every branch,
// to learn which headers must be searched for and which can be read ahead.

#ifndef LAUNCHFIX_PROJECT_INCLUDESCANNER_H
#define LAUNCHFIX_PROJECT_INCLUDESCANNER_H

#include "Project/HeaderIndex.h"
#include "Project/IncludeSteps.h"

namespace launchfix {

/// Reads each file once, however many jobs include it.
class IncludeScanner {
public:
  /// SystemFolders are the toolchain's. Builtins are files in them that only
  /// the parser can see.
  IncludeScanner(FileSystem &FS, llvm::ArrayRef<std::string> SystemFolders,
                 llvm::ArrayRef<std::string> Builtins);

  /// Fills in all of Job but its file and flags.
  void scan(ParseJob &Job, llvm::StringRef Root);

private:
  class Walk;

  struct ScannedFile {
    std::vector<IncludeStep> Steps;
    uint64_t Hash = 0;
  };

  const ScannedFile &read(llvm::StringRef Path);
  const HeaderIndex &index(llvm::StringRef Root);
  /// Empty if none of Folders has the file.
  std::string findIn(llvm::ArrayRef<std::string> Folders, llvm::StringRef Name);

  FileSystem &FS;
  llvm::ArrayRef<std::string> SystemFolders;
  llvm::StringMap<ScannedFile> Scanned;
  llvm::StringMap<HeaderIndex> Indexes;
  llvm::StringMap<bool> IsFile;
};

} // namespace launchfix

#endif
