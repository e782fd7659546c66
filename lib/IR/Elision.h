// A tree hands an object on by copying its bytes, where a compiler may make it
// in its last place from the start. These Texts mark where that could show in a
// kernel.

#ifndef LAUNCHFIX_IR_ELISION_H
#define LAUNCHFIX_IR_ELISION_H

#include "llvm/ADT/StringRef.h"

namespace launchfix {

/// Of a load that hands on a new object, which its temporary then has no more.
inline constexpr llvm::StringLiteral HandedOn = "handed on";
/// Of a store that gives a new object its value.
inline constexpr llvm::StringLiteral MadeInPlace = "made in place";
/// Of the condition that a returned variable is not copied.
inline constexpr llvm::StringLiteral Elided = "elided";

} // namespace launchfix

#endif
