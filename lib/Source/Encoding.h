// All that launchfix knows of encodings. Sources are never decoded, since an
// edit must keep every other byte; they are only recognised as UTF-16.

#ifndef LAUNCHFIX_SOURCE_ENCODING_H
#define LAUNCHFIX_SOURCE_ENCODING_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchfix {

/// UTF-8 with no byte order mark, from UTF-8 or from UTF-16 that has one, which
/// is what `>` leaves in Windows PowerShell.
std::string decodeText(llvm::StringRef Bytes);

/// Bytes less the mark of UTF-8 at their start.
llvm::StringRef withoutByteOrderMark(llvm::StringRef Bytes);

bool isUtf16(llvm::StringRef Bytes);

/// Whether Bytes hold Ascii as UTF-16 spells it.
bool containsInUtf16(llvm::StringRef Bytes, llvm::StringRef Ascii);

} // namespace launchfix

#endif
