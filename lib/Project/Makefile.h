// Learns a file's compiler flags from a Makefile by reading it. Nothing is run:
// $(shell ...), and every function that is not about names, expands to nothing.

#ifndef LAUNCHFIX_PROJECT_MAKEFILE_H
#define LAUNCHFIX_PROJECT_MAKEFILE_H

#include "Project/CompileFlags.h"
#include <optional>

namespace launchfix {

class Makefile {
public:
  Makefile(FileSystem &FS, llvm::StringRef Text, llvm::StringRef Folder);

  /// From the first nvcc command for File, else for any .cu file, else at all.
  std::optional<CompileFlags> flagsFor(llvm::StringRef File) const;

private:
  struct Command {
    std::vector<std::string> Words;
    /// The file names of the .cu files that it or its rule mentions.
    std::vector<std::string> Sources;
    /// Its rule is a pattern for .cu files.
    bool IsPattern = false;
  };

  FileSystem &FS;
  std::string Folder;
  std::vector<Command> Commands;
};

} // namespace launchfix

#endif
