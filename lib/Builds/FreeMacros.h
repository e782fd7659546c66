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

/// What `-D` would give a macro whose value no conditional reads.
std::string usualValueOf(llvm::StringRef Macro, const SourceMap &Map);

/// What Macro may be besides Own, which is null if that is not known. There is
/// a value on each side of every number that the slice compares it with.
std::vector<MacroValue> otherValuesOf(llvm::StringRef Macro,
                                      const OuterMacro *Own, const Slice &Code);

/// Objects to a macro that `-D` may set to any value, if the compiler builds
/// that value into the code. No list of builds could cover it.
Objection findOpenConstant(const Slice &Code, const llvm::StringSet<> &Settled,
                           const Span &Launch);

} // namespace launchfix

#endif
