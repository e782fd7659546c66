// Definitions that could be linked in place of the one that was analysed, and
// that no parse has shown.

#ifndef LAUNCHFIX_PROGRAM_UNSEENRIVALS_H
#define LAUNCHFIX_PROGRAM_UNSEENRIVALS_H

#include "Program/Program.h"

namespace launchfix {

/// From calls Taken, which another unit defines. This parses the files that may
/// paste its name, so that what they define is known afterwards.
Objection findUnseenRival(Program &Code, PastedNames &Pasted, const Unit &From,
                          const Function &Taken);

} // namespace launchfix

#endif
