// The declarations and directives of a file in every branch at once, found
// from its tokens. A declaration may be given too many names or too much text,
// which only costs a parse.

#ifndef LAUNCHFIX_BUILDS_FILEMAP_H
#define LAUNCHFIX_BUILDS_FILEMAP_H

#include "Source/Directives.h"
#include "Source/Span.h"
#include "Source/Tokens.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace launchfix {

struct FileMap;

struct Directive : DirectiveLine {
  const FileMap *File = nullptr;
  Span Where;
  /// What follows the directive's name.
  llvm::ArrayRef<Token> Operands;
  /// The `#if` or `#else` whose branch holds it; null outside all.
  const Directive *Around = nullptr;
  /// In a conditional: its `#if`, and its next `#else` or `#endif`.
  const Directive *First = nullptr, *Next = nullptr;
  /// In `#ifndef X`, the `#define X` that it holds.
  const Directive *Default = nullptr;

  bool isDefine() const { return Name == "define"; }
  bool isInclude() const { return Name.starts_with("include"); }
  /// Whether a macro gives the name of the file to include.
  bool isComputedInclude() const {
    return isInclude() && !Operands.empty() && Operands[0].Is == Token::Word;
  }
  /// Whether it is the `#ifndef` that keeps a header from being read twice.
  bool isGuard() const;
  /// Whether it is the `#define X` of an `#ifndef X`.
  bool isDefault() const { return Around && Around->Default == this; }
  /// The X of `#pragma push_macro("X")` or `pop_macro`; else empty.
  llvm::StringRef stackedMacro() const;
  /// The `#endif`; null if there is none.
  const Directive *last() const;
  /// Of a `#define`.
  MacroText macro() const { return readMacro(Operands); }
};

/// A statement at the level of a namespace. A class is one, with its members.
struct TopLevel {
  const FileMap *File;
  /// Indexes into the file's tokens.
  size_t Begin, End;
  std::vector<llvm::StringRef> Names;

  /// Whether one of Words stands outside the bodies of its functions.
  bool hasWord(std::initializer_list<llvm::StringRef> Words) const;
  /// Whether those bodies can bear on a type or a constant.
  bool needsBodies() const {
    return hasWord({"constexpr", "consteval", "auto"});
  }
};

struct FileMap {
  FileMap(llvm::StringRef Path, llvm::StringRef Text);
  FileMap(const FileMap &) = delete;

  /// The index of the first token that begins at Offset or later.
  size_t tokenAt(unsigned Offset) const;
  /// The `#if` or `#else` whose branch holds the code at Offset.
  const Directive *branchAt(unsigned Offset) const;
  const Directive *directiveAt(unsigned Offset) const;
  const TopLevel *declarationAt(size_t Token) const;
  /// The indexes of the tokens that are Word.
  llvm::ArrayRef<size_t> placesOf(llvm::StringRef Word) const;

  llvm::StringRef Path;
  std::vector<Token> Tokens;
  /// For each token, whether it is in the body of a function.
  std::vector<bool> IsInBody;
  std::vector<Directive> Directives;
  std::vector<TopLevel> Declarations;
  /// The first place where the compiler reads other tokens than these.
  Span OddSpelling;

private:
  void indexWords();

  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<size_t, 1>> Places;
};

/// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
int nesting(const Token &T);

/// The index of the `>` that ends the parameters after the `template` at At. It
/// is At if there are none, or if a bare comparison hides their end.
size_t endOfTemplateHead(llvm::ArrayRef<Token> Tokens, size_t At);

/// Fills in Declarations and IsInBody.
void splitDeclarations(FileMap &File);

} // namespace launchfix

#endif
