// A launch that is known only in part may still be plainly poor. This says
// which findings stand whatever the rest turns out to be.

#ifndef LAUNCHFIX_DRIVER_SKETCHES_H
#define LAUNCHFIX_DRIVER_SKETCHES_H

#include "Legality/Instance.h"
#include "Rules/Rule.h"

namespace launchfix {

bool comesFromError(const Instance &Launch, Sym Value);

/// Whether the kernel and the block are free of errors, which is enough.
bool isKnownInPart(const Instance &Launch);

/// Whether a finding could come from what a sketch guesses or leaves out.
bool restsOnGuess(const Instance &Launch, Rule Id);

/// A macro in the launch whose value its Makefile leaves open; else empty.
llvm::StringRef findUnknownMacro(const Instance &Launch);

} // namespace launchfix

#endif
