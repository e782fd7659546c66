// Mistakes in the user's settings are gathered, so that one run names them all.

#ifndef LAUNCHFIX_SETTINGS_MISTAKES_H
#define LAUNCHFIX_SETTINGS_MISTAKES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace launchfix {

/// One error for each message; success if there are none.
llvm::Error errorsFrom(llvm::ArrayRef<std::string> Messages);

} // namespace launchfix

#endif
