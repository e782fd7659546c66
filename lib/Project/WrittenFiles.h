// The sources and headers that a script may write over.

#ifndef LAUNCHFIX_PROJECT_WRITTENFILES_H
#define LAUNCHFIX_PROJECT_WRITTENFILES_H

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>

namespace launchfix {

/// Their paths, as Text spells them from the folder of Script or from Root.
std::set<std::string> filesWrittenBy(llvm::StringRef Script,
                                     llvm::StringRef Text,
                                     llvm::StringRef Root);

} // namespace launchfix

#endif
