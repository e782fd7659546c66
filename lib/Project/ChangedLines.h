// --since: the lines of the working tree that differ from a revision.

#ifndef LAUNCHFIX_PROJECT_CHANGEDLINES_H
#define LAUNCHFIX_PROJECT_CHANGEDLINES_H

#include "Source/SourceFiles.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace launchfix {

class ChangedLines {
public:
  static llvm::Expected<ChangedLines> since(llvm::StringRef Revision,
                                            llvm::StringRef Root);

  /// Whether a line of Range is new, or one was deleted from within it. All of
  /// a file that git does not track is new.
  bool touch(const Span &Range, SourceFiles &Sources) const;

private:
  /// Count new lines from First on; if there are none, a gap after First.
  struct Hunk {
    unsigned First = 0;
    unsigned Count = 1;
  };

  void readDiff(llvm::StringRef Diff);

  std::string Root;
  llvm::StringSet<> Tracked;
  /// By the name that the diff gives to the new file.
  llvm::StringMap<std::vector<Hunk>> Hunks;
};

} // namespace launchfix

#endif
