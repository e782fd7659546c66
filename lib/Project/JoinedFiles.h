// A script may read the text of sources, to make a new one or to take a value
// from them. It then counts as a file that includes them.

#ifndef LAUNCHFIX_PROJECT_JOINEDFILES_H
#define LAUNCHFIX_PROJECT_JOINEDFILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace launchfix {

/// The sources and headers whose text a script may use, as it spells them. A
/// name may hold a `*` or a `?`. IsKept says whether the repository has a file
/// of some name, which no build has to make.
std::vector<llvm::StringRef>
joinedNames(llvm::StringRef Script,
            llvm::function_ref<bool(llvm::StringRef)> IsKept);

} // namespace launchfix

#endif
