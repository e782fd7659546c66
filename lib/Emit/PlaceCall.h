// Where a call to the helper goes, and in which form. Long lines are broken
// later, by formatFixes, once all edits to them are known.

#ifndef LAUNCHFIX_EMIT_PLACECALL_H
#define LAUNCHFIX_EMIT_PLACECALL_H

#include "Emit/FileStyle.h"
#include "Emit/HelperCall.h"
#include "Program/Program.h"
#include "Source/Edit.h"

namespace launchfix {

/// Makes a launch take its shape from Call. Written holds all its instances.
OrRefusal<std::vector<Edit>> placeCall(const HelperCall &Call,
                                       const WrittenLaunch &Written,
                                       FileStyles &Styles);

} // namespace launchfix

#endif
