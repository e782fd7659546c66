// A file as its fixes would leave it. Changes to its spacing are folded back
// into the fixes' edits, so that every report and the written file agree.

#ifndef LAUNCHFIX_EMIT_DRAFT_H
#define LAUNCHFIX_EMIT_DRAFT_H

#include "Emit/Fix.h"
#include "Source/Brackets.h"
#include <optional>

namespace launchfix {

class Draft {
public:
  /// An edit of the old text, its fix, and where its text is in the new.
  struct Piece {
    Edit Change;
    Fix *Owner;
    unsigned Begin = 0, End = 0;
  };

  /// None if the edits overlap.
  static std::optional<Draft> make(llvm::StringRef Old,
                                   llvm::ArrayRef<Piece> Pieces);

  llvm::StringRef oldText() const { return Old; }
  llvm::StringRef text() const { return New; }
  llvm::ArrayRef<Piece> pieces() const { return Pieces; }
  /// Where a byte of the new text was; nowhere, if an edit wrote it.
  std::optional<unsigned> oldOffset(unsigned Offset) const;
  /// Where a byte of the old text is, or else the edit that replaced it.
  unsigned newOffset(unsigned Offset) const;

  /// Applies sorted edits of text(), each as a part of the nearest fix.
  void respace(llvm::ArrayRef<Edit> Gaps);

private:
  void fold(const Edit &Gap);
  void rebuild();

  llvm::StringRef Old;
  std::string New;
  std::vector<Piece> Pieces;
};

} // namespace launchfix

#endif
