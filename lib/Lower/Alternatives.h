// The names that skipped branches define. A value with such a name is an
// Op::Setting, which no proof rests on.

#ifndef LAUNCHFIX_LOWER_ALTERNATIVES_H
#define LAUNCHFIX_LOWER_ALTERNATIVES_H

#include "Source/Tokens.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

/// The definitions in skipped branches: what another build would see instead.
struct Alternatives {
  llvm::StringMap<std::vector<MacroText>> Macros;
  /// Functions, constants and types.
  llvm::StringSet<> Declared;
  /// The words that may be declared as more than a variable for a number.
  llvm::StringSet<> MayMeanMore;
  /// As written, without the quotes or the angle brackets.
  std::vector<llvm::StringRef> Includes;

  void scan(llvm::ArrayRef<Token> Tokens);
};

/// Whether no build takes this skipped branch: it is `#if 0`, or the repeat of
/// a guarded header.
bool isDeadBranch(llvm::ArrayRef<Token> Tokens);

} // namespace launchfix

#endif
