// The tokens of a text as it is written, with no preprocessing. They show what
// the AST cannot: skipped branches, macro bodies, and code that errors deleted.

#ifndef LAUNCHFIX_SOURCE_TOKENS_H
#define LAUNCHFIX_SOURCE_TOKENS_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace launchfix {

struct Token {
  enum Kind { Word, Number, String, Punctuation, Comment };
  Kind Is;
  llvm::StringRef Text;
  unsigned Offset;
  bool StartsLine;
  bool InDirective;
  /// Tells one punctuator from another, even across a backslash and a new line.
  clang::tok::TokenKind ClangKind;

  unsigned end() const { return Offset + Text.size(); }
  bool operator==(llvm::StringRef Spelling) const { return Text == Spelling; }
  bool operator!=(llvm::StringRef Spelling) const { return Text != Spelling; }
};

enum class Comments { Drop, Keep };

/// Calls See with each token until it returns false. A directive ends in a
/// token of the kind `eod`, which holds its line break.
void forEachToken(llvm::StringRef Text, Comments Mode,
                  llvm::function_ref<bool(const Token &)> See);

/// Without the ends of directives. Offsets count from Base at the start of
/// Text.
std::vector<Token> tokenize(llvm::StringRef Text, unsigned Base = 0,
                            Comments Mode = Comments::Drop);

/// Whether Word is among the tokens of Text.
bool mentions(llvm::StringRef Text, llvm::StringRef Word);

/// The index of the bracket that closes the one at Open, or Tokens.size().
size_t closingBracket(llvm::ArrayRef<Token> Tokens, size_t Open);

/// Whether the token at Name begins `name(...) {`.
bool isDefinition(llvm::ArrayRef<Token> Tokens, size_t Name);

/// The indexes of each `<<<` and `<< <` that opens a launch.
std::vector<size_t> findChevrons(llvm::ArrayRef<Token> Tokens);

struct MacroText {
  bool IsFunctionLike = false;
  std::vector<llvm::StringRef> Parameters;
  std::vector<Token> Body;
};

/// Reads a definition, from the macro's name on.
MacroText readMacro(llvm::ArrayRef<Token> Definition);

} // namespace launchfix

#endif
