// Whether `##` could make a name out of the words at hand.

#ifndef LAUNCHFIX_SOURCE_PIECES_H
#define LAUNCHFIX_SOURCE_PIECES_H

#include "llvm/ADT/StringSet.h"

namespace launchfix {

/// A name is taken to be pasted from no more pieces than this.
constexpr unsigned MaxPieces = 6;

/// Whether Name is from two to Count of Pieces, end to end.
inline bool isMadeOf(llvm::StringRef Name, const llvm::StringSet<> &Pieces,
                     unsigned Count = MaxPieces) {
  for (size_t Length = 1; Count > 1 && Length < Name.size(); ++Length)
    if (llvm::StringRef Rest = Name.drop_front(Length);
        Pieces.contains(Name.take_front(Length)) &&
        (Pieces.contains(Rest) || isMadeOf(Rest, Pieces, Count - 1)))
      return true;
  return false;
}

} // namespace launchfix

#endif
