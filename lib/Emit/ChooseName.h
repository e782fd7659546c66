// Names for the variables that a fix declares ahead of a launch.

#ifndef LAUNCHFIX_EMIT_CHOOSENAME_H
#define LAUNCHFIX_EMIT_CHOOSENAME_H

#include "Program/Program.h"

namespace launchfix {

/// A name like Wanted that hides nothing and that nothing will clash with:
/// `shape` for a launch on its own, `scale_shape` beside others. It depends on
/// the source alone, so each launch gets its own whichever fixes are applied.
std::string chooseName(const Launch &L, llvm::StringRef Wanted,
                       SourceFiles &Sources);

} // namespace launchfix

#endif
