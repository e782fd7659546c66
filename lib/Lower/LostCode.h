// Clang drops a statement that has an error, as when a header is missing. Only
// its words then show what it could do.

#ifndef LAUNCHFIX_LOWER_LOSTCODE_H
#define LAUNCHFIX_LOWER_LOSTCODE_H

#include "Lower/Gaps.h"
#include "Lower/Survey.h"

namespace launchfix {

/// Adds to Code what such statements may do to variables and to the lookup of
/// names. Returns the names that they may use, also through macros and
/// templates.
std::vector<LostUse> surveyLostCode(clang::ASTContext &Context, Spans &Places,
                                    const Gaps &Unseen, Survey &Code);

} // namespace launchfix

#endif
