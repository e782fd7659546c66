// Source text and file names are any bytes at all. These make them text.

#ifndef LAUNCHFIX_SOURCE_PRINTABLE_H
#define LAUNCHFIX_SOURCE_PRINTABLE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchfix {

/// With U+FFFD for what is not UTF-8.
std::string validUTF8(llvm::StringRef Bytes);

/// Safe for a terminal, and on one line: as in Clang, a control character
/// becomes <U+001B>, and a stray byte <E9>. A tab becomes spaces.
std::string printable(llvm::StringRef Bytes);

/// With one space for each run of white space, but none where code was wrapped
/// after a bracket or before a dot.
std::string oneLine(llvm::StringRef Text);

} // namespace launchfix

#endif
