// The words of a unit that only another build reads: those in skipped branches,
// and in the files that such branches include.

#ifndef LAUNCHFIX_PROGRAM_UNPARSEDWORDS_H
#define LAUNCHFIX_PROGRAM_UNPARSEDWORDS_H

#include "IR/Unit.h"
#include "Project/Repository.h"

namespace launchfix {

/// Names, and each macro that some build of In could expand to one of them.
std::set<std::string> withWrappers(Repository &Files, const Unit &In,
                                   std::set<std::string> Names);

/// A use of the macro or template Name, which the file Home defines.
Objection findSkippedUse(Repository &Files, const Unit &In,
                         llvm::StringRef Name, llvm::StringRef Home);

/// A declaration that would clash with the helper's namespace.
Objection findHelperNamesake(Repository &Files, const Unit &In);

} // namespace launchfix

#endif
