// Puts statements ahead of a launch, with the braces that they need.

#ifndef LAUNCHFIX_EMIT_PLACESTATEMENTS_H
#define LAUNCHFIX_EMIT_PLACESTATEMENTS_H

#include "Emit/FileStyle.h"
#include "IR/Unit.h"
#include "Source/Edit.h"

namespace launchfix {

/// The launch must have room. Taken are the edits within it, which these avoid.
std::vector<Edit> placeStatements(llvm::ArrayRef<std::string> Statements,
                                  const LaunchStatement &Launch,
                                  llvm::ArrayRef<Edit> Taken,
                                  FileStyles &Styles);

} // namespace launchfix

#endif
