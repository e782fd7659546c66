// The macros that a build, and not the source, decides, and the values that are
// worth trying for each.

#ifndef LAUNCHFIX_BUILDS_FREEMACROS_H
#define LAUNCHFIX_BUILDS_FREEMACROS_H

#include "Builds/Slice.h"

namespace launchfix {

constexpr llvm::StringLiteral Architecture = "__CUDA_ARCH__";

/// A macro's replacement; nothing if it is not defined.
using MacroValue = std::optional<std::string>;

/// Whether a macro holds the version of a toolkit, a language or a GPU.
bool isVersion(llvm::StringRef Macro);

/// What Macro may be besides Own, which is null if that is not known. There is
/// a value on each side of every number that the slice compares it with.
std::vector<MacroValue> otherValuesOf(llvm::StringRef Macro,
                                      const OuterMacro *Own, const Slice &Code);

} // namespace launchfix

#endif
