// Clang picks no kernel for a launch in a template that is never instantiated,
// nor for one with an error among its arguments. A likely one is enough for a
// finding, though never for a fix.

#ifndef LAUNCHFIX_LOWER_GUESSKERNELS_H
#define LAUNCHFIX_LOWER_GUESSKERNELS_H

#include "Lower/Survey.h"

namespace clang {
class Sema;
} // namespace clang

namespace launchfix {

/// The survey, with Survey::Sketches filled in. Where the template arguments of
/// a kernel are open, it is instantiated with some that it accepts.
Survey surveyWithSketches(clang::Sema &Compiler, Spans &Places);

} // namespace launchfix

#endif
