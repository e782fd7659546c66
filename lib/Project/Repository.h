// What can be told of a repository's files without parsing them: who includes
// whom, and who mentions a name. It errs toward "may".

#ifndef LAUNCHFIX_PROJECT_REPOSITORY_H
#define LAUNCHFIX_PROJECT_REPOSITORY_H

#include "Source/SourceFiles.h"
#include "Source/Tokens.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include <optional>
#include <set>

namespace launchfix {

bool isCudaSource(llvm::StringRef File);

class Repository {
public:
  Repository(llvm::StringRef Root, SourceFiles &Sources)
      : Root(Root), Sources(Sources) {}

  /// Files that count although they may be ignored or outside the root.
  void addFiles(llvm::ArrayRef<std::string> Paths);

  /// Directly or not.
  std::set<std::string> includersOf(llvm::StringRef File);
  std::set<std::string> includedBy(llvm::StringRef File);
  /// The source files in which Name stands as a word, or as a whole string.
  std::vector<std::string> mentioning(llvm::StringRef Name);
  llvm::ArrayRef<Token> tokensOf(llvm::StringRef File);

private:
  void index();
  const std::vector<std::string> &includesOf(llvm::StringRef File);

  std::string Root;
  SourceFiles &Sources;
  std::vector<std::string> Added;
  bool IsIndexed = false;
  std::set<std::string> Paths;
  llvm::StringMap<std::vector<std::string>> ByName, Includes;
  std::optional<llvm::StringMap<std::vector<std::string>>> Includers;
  llvm::StringMap<std::vector<std::string>> Mentions;
  llvm::StringMap<std::vector<Token>> Tokens;
};

} // namespace launchfix

#endif
