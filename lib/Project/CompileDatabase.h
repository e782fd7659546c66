// compile_commands.json, for the files that it lists and for their neighbours.

#ifndef LAUNCHFIX_PROJECT_COMPILEDATABASE_H
#define LAUNCHFIX_PROJECT_COMPILEDATABASE_H

#include "Project/CompileFlags.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>

namespace launchfix {

class CompileDatabase {
public:
  /// Path is the file, or its folder.
  static llvm::Expected<CompileDatabase> load(FileSystem &FS,
                                              llvm::StringRef Path);

  std::optional<CompileFlags> flagsFor(llvm::StringRef File) const;

  /// The flags of the nearest entry, a CUDA one if there is any.
  std::optional<CompileFlags> flagsNear(llvm::StringRef File) const;

private:
  explicit CompileDatabase(FileSystem &FS) : FS(&FS) {}

  struct Entry {
    std::string Folder;
    /// An entry has one or the other.
    std::string Command;
    std::vector<std::string> Arguments;
  };
  FileSystem *FS;
  std::map<std::string, Entry, std::less<>> Entries;
};

} // namespace launchfix

#endif
