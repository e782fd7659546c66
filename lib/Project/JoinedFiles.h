// A script may make a new source from the text of others, with `cat` or CMake's
// file(WRITE). It then counts as a file that includes them.

#ifndef LAUNCHFIX_PROJECT_JOINEDFILES_H
#define LAUNCHFIX_PROJECT_JOINEDFILES_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace launchfix {

/// The sources and headers whose text a script may put into a file that it
/// writes, as it spells them. A name may hold a `*` or a `?`.
std::vector<llvm::StringRef> joinedNames(llvm::StringRef Script);

} // namespace launchfix

#endif
