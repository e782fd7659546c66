// Finds the settings of macros under which a slice has other text. Only the
// slice's directives are run, once for each combination of the macros that they
// test; of the combinations that select the same text, the first is kept.

#ifndef LAUNCHFIX_BUILDS_LISTBUILDS_H
#define LAUNCHFIX_BUILDS_LISTBUILDS_H

#include "Builds/FreeMacros.h"

namespace launchfix {

/// How a build differs from the user's own.
using Build = std::map<std::string, MacroValue>;

/// The most builds that are parsed for one launch, besides the user's own.
constexpr size_t MaxBuilds = 11;

/// Own are the units as the user builds them, and Settled the macros that the
/// user has decided. A build that leaves out the code at Launch is not listed.
OrRefusal<std::vector<Build>> listBuilds(const Slice &Code,
                                         llvm::ArrayRef<const Unit *> Own,
                                         const llvm::StringSet<> &Settled,
                                         const Span &Launch);

} // namespace launchfix

#endif
