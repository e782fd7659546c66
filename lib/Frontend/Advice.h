// Advice on which flag would mend a parse.

#ifndef LAUNCHFIX_FRONTEND_ADVICE_H
#define LAUNCHFIX_FRONTEND_ADVICE_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchfix {

std::string adviceForHeader(llvm::StringRef Name, bool HasToolkit);

/// For a name that was never declared, in a file that lacks no header.
std::string adviceForName(llvm::StringRef Name, bool HasToolkit);

/// For any other error; usually empty.
std::string adviceForMessage(llvm::StringRef Message, bool HasToolkit);

} // namespace launchfix

#endif
