// NV_IF_TARGET picks code by the side and the architecture, with no `#if`. The
// device's side is parsed with each of its conditions, such as NV_IS_DEVICE,
// replaced by the one that always holds or the one that never does.

#ifndef LAUNCHFIX_BUILDS_TARGETS_H
#define LAUNCHFIX_BUILDS_TARGETS_H

#include "Builds/ListBuilds.h"

namespace launchfix {

/// Whether Word is NV_IF_TARGET or one of its kin, or a condition for them.
bool isTargetWord(llvm::StringRef Word);

/// Adds the device's sides of the user's own build and of Builds, if Code has
/// such a word.
Objection addTargets(std::vector<Build> &Builds, const Slice &Code,
                     const Span &Launch);

} // namespace launchfix

#endif
