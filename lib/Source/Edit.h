// A change to the text of a file.

#ifndef LAUNCHFIX_SOURCE_EDIT_H
#define LAUNCHFIX_SOURCE_EDIT_H

#include "Source/Span.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace launchfix {

/// Replaces Range, which is empty for an insertion. Edits never overlap.
struct Edit {
  Span Range;
  std::string Text;

  bool operator==(const Edit &Other) const {
    return Range == Other.Range && Text == Other.Text;
  }
};

/// Text, which begins at Offset in its file, after those sorted Edits.
std::string applyEdits(llvm::StringRef Text, unsigned Offset,
                       llvm::ArrayRef<Edit> Edits);

/// Sorts Edits by place, and keeps one of each. Insertions at one place keep
/// their order.
void sortEdits(std::vector<Edit> &Edits);

} // namespace launchfix

#endif
