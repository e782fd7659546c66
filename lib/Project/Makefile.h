// Learns a file's compiler flags from a Makefile by reading it. Nothing is run,
// and the flags say which macros a command or a missing file may add.

#ifndef LAUNCHFIX_PROJECT_MAKEFILE_H
#define LAUNCHFIX_PROJECT_MAKEFILE_H

#include "Project/CompileFlags.h"
#include <memory>
#include <optional>

namespace launchfix {

class Makefile {
public:
  Makefile(FileSystem &FS, llvm::StringRef Text, llvm::StringRef Folder);
  ~Makefile();

  /// From the first nvcc command for File, else for any .cu file, else at all.
  /// Where only a switch such as GPU=1 makes it build File, that is set.
  std::optional<CompileFlags> flagsFor(llvm::StringRef File) const;

private:
  class Build;

  FileSystem &FS;
  std::string Text, Folder;
  /// Plain `make`, and then one for each switch, as far as they were needed.
  mutable std::vector<std::unique_ptr<Build>> Builds;
};

} // namespace launchfix

#endif
