// A backslash at the end of a line joins it to the next, even within a word.

#ifndef LAUNCHFIX_PROJECT_SPLICES_H
#define LAUNCHFIX_PROJECT_SPLICES_H

#include "llvm/ADT/StringExtras.h"
#include <string>

namespace launchfix {

inline std::string joinLines(llvm::StringRef Text) {
  std::string Joined;
  for (llvm::StringRef Line : llvm::split(Text, '\n'))
    if (llvm::StringRef Head = Line.rtrim(); Head.consume_back("\\"))
      Joined += Head;
    else
      (Joined += Line) += '\n';
  return llvm::StringRef(Joined).rtrim('\n').str();
}

/// Whether the text of a token is Word.
inline bool spells(llvm::StringRef Text, llvm::StringRef Word) {
  return Text == Word || (Text.contains('\\') && joinLines(Text) == Word);
}

} // namespace launchfix

#endif
