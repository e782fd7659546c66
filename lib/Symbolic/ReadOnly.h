// Memory that no thread can write: strings and __constant__ variables.

#ifndef LAUNCHFIX_SYMBOLIC_READONLY_H
#define LAUNCHFIX_SYMBOLIC_READONLY_H

#include "Symbolic/Trace.h"

namespace launchfix {

/// Whether Pointer leads to such memory, whichever path chose it.
bool isReadOnly(const Trace &Device, Sym Pointer);

} // namespace launchfix

#endif
