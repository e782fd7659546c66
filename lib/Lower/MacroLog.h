// Records what it takes to tell later, without a parse, which other builds
// there are: see Preprocessing.

#ifndef LAUNCHFIX_LOWER_MACROLOG_H
#define LAUNCHFIX_LOWER_MACROLOG_H

#include "IR/Unit.h"
#include "Lower/Spans.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchfix {

/// Fills in Log while PP runs, but for its Settings.
void logMacros(clang::Preprocessor &PP, Spans &Places, Preprocessing &Log);

} // namespace launchfix

#endif
