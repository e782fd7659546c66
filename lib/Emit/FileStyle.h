// How a file lays out its code, so that new lines look as if its author wrote
// them.

#ifndef LAUNCHFIX_EMIT_FILESTYLE_H
#define LAUNCHFIX_EMIT_FILESTYLE_H

#include "Source/SourceFiles.h"
#include <memory>

namespace clang::format {
struct FormatStyle;
} // namespace clang::format

namespace launchfix {

struct FileStyle {
  /// The project's .clang-format, if it has one that can be read.
  std::shared_ptr<const clang::format::FormatStyle> Project;
  unsigned Width = 80;
  /// One level of a block, and what a continued line adds.
  std::string Indent = "  ", Continuation = "    ";
  llvm::StringRef Break;
  bool OpensBraceOnOwnLine = false;
  /// Whether it writes `} else`.
  bool JoinsElse = true;

  /// How wide an edit may make a line. One that was too wide already may grow
  /// a little, as its author does not mind.
  unsigned limitFor(llvm::StringRef OldLine) const;
};

class FileStyles {
public:
  explicit FileStyles(SourceFiles &Sources) : Sources(Sources) {}

  const FileStyle &of(llvm::StringRef File);
  SourceFiles &sources() const { return Sources; }

private:
  SourceFiles &Sources;
  llvm::StringMap<FileStyle> Known;
};

/// The columns that Line fills, with a tab stop at every fourth.
unsigned widthOf(llvm::StringRef Line);

inline llvm::StringRef indentationOf(llvm::StringRef Line) {
  return Line.take_front(Line.find_first_not_of(" \t"));
}

} // namespace launchfix

#endif
