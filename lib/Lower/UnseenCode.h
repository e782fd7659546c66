// What code that is not in the AST could do, judged from its tokens.

#ifndef LAUNCHFIX_LOWER_UNSEENCODE_H
#define LAUNCHFIX_LOWER_UNSEENCODE_H

#include "Source/Tokens.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

struct MacroText {
  bool IsFunctionLike = false;
  std::vector<llvm::StringRef> Parameters;
  std::vector<Token> Body;
};

/// The definitions in skipped branches: what another build would see instead.
struct Alternatives {
  llvm::StringMap<std::vector<MacroText>> Macros;
  /// Functions, constants and types.
  llvm::StringSet<> Declared;
  /// As written between the quotes.
  std::vector<llvm::StringRef> Includes;

  void scan(llvm::ArrayRef<Token> Tokens);
};

/// Reads a definition, from the macro's name on.
MacroText readMacro(llvm::ArrayRef<Token> Definition);

/// Whether no build takes this skipped branch: it is `#if 0`, or the repeat of
/// a guarded header.
bool isDeadBranch(llvm::ArrayRef<Token> Tokens);

/// Whether the statements do nothing but call printf and the like.
bool onlyPrints(llvm::ArrayRef<Token> Tokens);

/// The names that the statements could declare or assign to.
llvm::StringSet<> namesWritten(llvm::ArrayRef<Token> Tokens);

} // namespace launchfix

#endif
