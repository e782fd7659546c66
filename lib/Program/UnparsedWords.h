// The words of a unit that its parse does not show: those in skipped branches,
// in the files that such branches include, and in code with errors.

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

/// A macro Name among the arguments of another. Where that makes no launch, the
/// other may quote it, or run it in another build.
Objection findUseInArgument(Repository &Files, const Unit &In,
                            llvm::StringRef Name);

/// A use that an error hides, of one of Names or of a template around Place.
Objection findLostUse(const Unit &In, const std::set<std::string> &Names,
                      const Span &Place);

/// A declaration that would clash with the helper's namespace.
Objection findHelperNamesake(Repository &Files, const Unit &In);

} // namespace launchfix

#endif
