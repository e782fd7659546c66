// The names that some build could use in a way that neither the AST nor the
// words of their own scope show.

#ifndef LAUNCHFIX_LOWER_HIDDENUSES_H
#define LAUNCHFIX_LOWER_HIDDENUSES_H

#include "Lower/Gaps.h"

namespace launchfix {

class HiddenUses {
public:
  HiddenUses(const Gaps &Unseen, Spans &Places);

  /// Whether a macro, a `##`, a _Pragma or a file that this build does not
  /// include could spell Name.
  bool mayInclude(llvm::StringRef Name) const;
  /// Whether a string could, as that of an `alias` attribute or of `asm` does.
  bool mayNameSymbol(llvm::StringRef Name) const;
  /// Each `#include MACRO`, which may name any file in another build.
  llvm::ArrayRef<Span> computedIncludes() const { return Computed; }

private:
  void addPieces();

  const Gaps &Unseen;
  llvm::StringSet<> Words, Pieces, Symbols;
  std::vector<llvm::StringRef> Texts;
  std::vector<Span> Computed;
};

} // namespace launchfix

#endif
