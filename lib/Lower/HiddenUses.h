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
  /// Whether Scope has text that could use any name: an `#include MACRO`, which
  /// may read any file in another build, or a macro of a missing header.
  bool mayUseAnything(const Span &Scope) const;

private:
  void addPieces();

  const Gaps &Unseen;
  llvm::StringSet<> Words, Pieces, Symbols;
  std::vector<llvm::StringRef> Texts;
  std::vector<Span> Open;
};

} // namespace launchfix

#endif
