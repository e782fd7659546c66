// Decides each file's flags: the build's, from compile_commands.json or else a
// Makefile, and then the user's own.

#ifndef LAUNCHFIX_FRONTEND_PROJECTFLAGS_H
#define LAUNCHFIX_FRONTEND_PROJECTFLAGS_H

#include "Frontend/ParseFiles.h"
#include "Frontend/Toolchain.h"
#include "Project/CompileDatabase.h"
#include "Project/Makefile.h"
#include "llvm/ADT/StringMap.h"

namespace launchfix {

class ProjectFlags {
public:
  ProjectFlags(const ParseOptions &Options, const Toolchain &Tools)
      : Options(Options), Tools(Tools) {}

  /// Root is the repository that File belongs to.
  CompileFlags flagsFor(llvm::StringRef File, llvm::StringRef Root);

private:
  CompileFlags fromBuild(llvm::StringRef File, llvm::StringRef Root);
  const CompileDatabase *findDatabase(llvm::StringRef File,
                                      llvm::StringRef Root);
  const CompileDatabase *database(const std::string &Path);
  const Makefile *makefile(llvm::StringRef Folder);
  void sortFolders(CompileFlags &Flags, llvm::StringRef Root) const;

  const ParseOptions &Options;
  const Toolchain &Tools;
  llvm::StringMap<std::optional<CompileDatabase>> Databases;
  llvm::StringMap<std::optional<Makefile>> Makefiles;
};

} // namespace launchfix

#endif
