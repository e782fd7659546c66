// Breaks the lines that edits made too long, where a person would.

#ifndef LAUNCHFIX_EMIT_WRAPLINES_H
#define LAUNCHFIX_EMIT_WRAPLINES_H

#include "Emit/Draft.h"
#include "Emit/FileStyle.h"

namespace launchfix {

/// New space between tokens of File's text, in order.
std::vector<Edit> wrapLines(const Draft &File, const FileStyle &Style);

} // namespace launchfix

#endif
