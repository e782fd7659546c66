// Lays out the lines that fixes change, and no others.

#ifndef LAUNCHFIX_EMIT_FORMATFIXES_H
#define LAUNCHFIX_EMIT_FORMATFIXES_H

#include "Emit/FileStyle.h"
#include "Emit/Fix.h"

namespace launchfix {

/// Changes only the spacing in and around the edits of Fixes, which are taken
/// to be applied together. Each can still be applied alone. Macros are the
/// user's, in order.
void formatFixes(llvm::ArrayRef<Fix *> Fixes,
                 llvm::ArrayRef<std::string> Macros, FileStyles &Styles);

} // namespace launchfix

#endif
