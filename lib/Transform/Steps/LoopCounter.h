// Changes to a loop's counter, for the steps that make loops stride.

#ifndef LAUNCHFIX_TRANSFORM_STEPS_LOOPCOUNTER_H
#define LAUNCHFIX_TRANSFORM_STEPS_LOOPCOUNTER_H

#include "Transform/KernelEdit.h"

namespace launchfix {

/// Makes Counter go up by Step for each thread along Dimension.
bool replaceStep(KernelEdit &Change, const Loop &L, unsigned Counter,
                 int64_t Step, unsigned Dimension);

/// Makes each thread start Step later than the one before it.
bool replaceStart(KernelEdit &Change, const Loop &L, unsigned Counter,
                  int64_t Step, unsigned Dimension);

} // namespace launchfix

#endif
