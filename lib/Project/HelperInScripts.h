// The scripts that cannot bear a new header beside a source, or a new #include
// in it. Those that only have to list it are in FileLists.h.

#ifndef LAUNCHFIX_PROJECT_HELPERINSCRIPTS_H
#define LAUNCHFIX_PROJECT_HELPERINSCRIPTS_H

#include "Source/SourceFiles.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace launchfix {

class BuildScripts {
public:
  explicit BuildScripts(SourceFiles &Sources) : Sources(Sources) {}

  /// Says which script under Root would fail once File includes Header.
  llvm::Error check(llvm::StringRef Header, llvm::StringRef File,
                    llvm::StringRef Root);

private:
  const std::vector<std::string> &under(llvm::StringRef Root);

  SourceFiles &Sources;
  llvm::StringMap<std::vector<std::string>> ByRoot;
  /// All files under those roots.
  llvm::StringSet<> Kept;
};

} // namespace launchfix

#endif
