// Common cards, so that nobody has to look up a spec sheet.

#ifndef LAUNCHFIX_GPU_CARDS_H
#define LAUNCHFIX_GPU_CARDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace launchfix {

struct Card {
  llvm::StringRef Name;
  /// An Architecture::Number.
  int Number;
  int Multiprocessors;
};

/// Desktop and server models: a laptop's GPU of the same name is smaller.
llvm::ArrayRef<Card> allCards();

} // namespace launchfix

#endif
