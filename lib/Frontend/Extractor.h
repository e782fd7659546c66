// How the analysis looks into a parse while the AST is alive.

#ifndef LAUNCHFIX_FRONTEND_EXTRACTOR_H
#define LAUNCHFIX_FRONTEND_EXTRACTOR_H

#include "Source/FileSystem.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
class Sema;
} // namespace clang

namespace launchfix {

struct ParseProblem {
  clang::SourceLocation Where;
  std::string Message;
  /// The flag that would mend it, as advice for the user; may be empty.
  std::string Advice;
};

/// Everything that makes the AST less than the whole truth.
struct ParseLog {
  /// Every error. One inside a template or a system header is listed again at
  /// each place in the user's code that led to it.
  std::vector<ParseProblem> Errors;
  /// Those in the user's code. Each ends in its flag,
  /// as in "[-Wsign-compare]".
  std::vector<ParseProblem> Warnings;
  /// The #include lines that found nothing, and were passed over.
  std::vector<ParseProblem> MissingHeaders;
  /// The #include lines that were answered with one of several different files
  /// of that name in the repository.
  std::vector<ParseProblem> AmbiguousHeaders;
  /// The attributes that Clang dropped. The message of each is its name.
  std::vector<ParseProblem> UnknownAttributes;
};

/// The files that PP is parsing, with no chevrons respelled.
FileSystem &filesAsWritten(const clang::Preprocessor &PP);

/// The user's files are never precompiled and never system headers, so their
/// function bodies are in the AST and preprocessor callbacks see all of them.
/// Their buffers have the offsets of the files on disk.
class Extractor {
public:
  virtual ~Extractor() = default;
  /// Called before the main file is read.
  virtual void watch(clang::Preprocessor &PP) = 0;
  /// Called at the end of the translation unit, even after errors.
  virtual std::string extract(clang::ASTContext &Context, clang::Sema &Compiler,
                              const ParseLog &Log) = 0;
};

} // namespace launchfix

#endif
