// Turns the plan's byte ranges into lines and columns. After a rewrite they are
// those of the new text, which is what the reader will open.

#ifndef LAUNCHFIX_REPORT_LOCATOR_H
#define LAUNCHFIX_REPORT_LOCATOR_H

#include "Driver/Plan.h"
#include "Rewrite/FileChange.h"

namespace launchfix {

/// A place between two bytes of a line.
struct Cursor {
  unsigned Line = 0;
  /// The line's text on either side, without its break or a byte order mark.
  llvm::StringRef Before;
  llvm::StringRef After;

  /// Both count from 1.
  unsigned byteColumn() const { return Before.size() + 1; }
  unsigned characterColumn() const;
};

class Locator {
public:
  Locator(SourceFiles &Sources, llvm::ArrayRef<FileChange> Changes);

  Cursor begin(const Span &Range) { return at(moved(Range)); }
  Cursor end(const Span &Range) { return at(moved(Range).atEnd()); }
  llvm::StringRef text(const Span &Range) {
    return current(Range.File).text(moved(Range));
  }
  bool isRewritten(llvm::StringRef File) const { return Moves.contains(File); }

private:
  /// Where the range of an edit was, and where its text is.
  struct Move {
    Span Old;
    Span New;
  };

  Span moved(const Span &Range) const;
  Cursor at(const Span &Place);
  SourceFiles &current(llvm::StringRef File) {
    return isRewritten(File) ? Rewritten : Sources;
  }

  SourceFiles &Sources;
  SourceFiles Rewritten{
      llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>()};
  llvm::StringMap<std::vector<Move>> Moves;
};

} // namespace launchfix

#endif
