// What can be told of a repository's files without parsing them: who includes
// whom, and who mentions a name. It errs toward "may".

#ifndef LAUNCHFIX_PROJECT_REPOSITORY_H
#define LAUNCHFIX_PROJECT_REPOSITORY_H

#include "Project/FileKind.h"
#include "Source/SourceFiles.h"
#include "Source/Tokens.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include <optional>
#include <set>

namespace launchfix {

class Repository {
public:
  enum Scope {
    /// The sources and headers that git does not ignore: quick, and enough to
    /// find a kernel.
    Tracked,
    /// Each text that could be code, ignored or not: enough to show that a
    /// kernel has no other use.
    Everything,
  };
  Repository(llvm::StringRef Root, SourceFiles &Sources, Scope Reach)
      : Root(Root), Sources(Sources), Reach(Reach) {}

  /// Files that count although they may be ignored or outside the root.
  void addFiles(llvm::ArrayRef<std::string> Paths);

  /// Directly or not.
  std::set<std::string> includersOf(llvm::StringRef File);
  std::set<std::string> includedBy(llvm::StringRef File);
  /// The files that a build which reads File may start from: those that are
  /// sources, and those that nothing includes. File itself may be one.
  std::vector<std::string> rootsOf(llvm::StringRef File);
  bool isIgnored(llvm::StringRef File);
  /// Whether File is under the root, and beyond this scope.
  bool leavesOut(llvm::StringRef File);
  /// In any folder.
  bool hasFileNamed(llvm::StringRef Name);

  /// The files in which Name is a word, outside comments.
  const std::vector<std::string> &mentioning(llvm::StringRef Name);
  /// The files in which Text stands anywhere.
  const std::vector<std::string> &containing(llvm::StringRef Text);
  /// The same, of the build's scripts.
  const std::vector<std::string> &scriptsContaining(llvm::StringRef Text);

  /// The sources and headers that Script may write over, as it spells them.
  const std::set<std::string> &writtenBy(llvm::StringRef Script);

  /// As UTF-8.
  llvm::StringRef textOf(llvm::StringRef File);
  llvm::ArrayRef<Token> tokensOf(llvm::StringRef File);
  /// Where a token of File is; its start, if the file had to be decoded.
  Span placeOf(llvm::StringRef File, const Token &T) const;

private:
  std::vector<llvm::StringRef> joinedBy(llvm::StringRef Script);
  void index();
  bool mayBeCode(const std::string &File);
  const std::vector<std::string> &includesOf(llvm::StringRef File);

  std::string Root;
  SourceFiles &Sources;
  Scope Reach;
  std::vector<std::string> Added;
  bool IsIndexed = false;
  /// The files that may be code.
  std::set<std::string> Paths;
  llvm::StringSet<> Listed, Ignored;
  llvm::StringMap<std::vector<std::string>> ByName, Includes, Mentions, Holders,
      HoldingScripts;
  std::optional<llvm::StringMap<std::vector<std::string>>> Includers;
  llvm::StringMap<std::set<std::string>> Written;
  llvm::StringMap<std::string> Decoded;
  llvm::StringMap<std::vector<Token>> Tokens;
};

} // namespace launchfix

#endif
