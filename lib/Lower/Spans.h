// Turns Clang's locations into Spans.

#ifndef LAUNCHFIX_LOWER_SPANS_H
#define LAUNCHFIX_LOWER_SPANS_H

#include "Source/Span.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace launchfix {

class Spans {
public:
  Spans(const clang::SourceManager &Sources, const clang::LangOptions &Language)
      : Sources(Sources), Language(Language) {}

  bool isUserCode(clang::SourceLocation Location) const;

  /// The text that a token range comes from, with whole macro calls.
  Span expanded(clang::SourceRange Tokens);
  /// The same, or nowhere if that text holds more than these tokens.
  Span exact(clang::SourceRange Tokens);
  /// The same, but also within the argument of a macro.
  Span written(clang::SourceRange Tokens);
  /// Where the tokens are spelled, or nowhere if not in one file.
  Span spelled(clang::SourceRange Tokens);

  llvm::StringRef path(clang::FileID File);
  /// The text as it was parsed.
  llvm::StringRef text(const Span &Range) const;
  Span whole(clang::FileID File);

private:
  const clang::SourceManager &Sources;
  const clang::LangOptions &Language;
  llvm::DenseMap<clang::FileID, llvm::StringRef> Paths;
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> Texts;
};

} // namespace launchfix

#endif
