// A library that is read in its own place may set a macro for a later one,
// which was read ahead without it. Only the parse can see that.

#ifndef LAUNCHFIX_FRONTEND_LATEMACROS_H
#define LAUNCHFIX_FRONTEND_LATEMACROS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchfix {

/// Sets CameLate if one of Tested has changed where one of Ahead is included.
void watchForLateMacros(clang::Preprocessor &PP,
                        llvm::ArrayRef<std::string> Ahead,
                        const llvm::StringSet<> &Tested, bool &CameLate);

} // namespace launchfix

#endif
