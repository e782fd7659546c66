// The value of an `#if` whose macros have been replaced.

#ifndef LAUNCHFIX_BUILDS_CONDITION_H
#define LAUNCHFIX_BUILDS_CONDITION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>

namespace launchfix {

/// The value of a literal such as `0x10UL`.
std::optional<int64_t> readInteger(llvm::StringRef Literal);

inline bool isComparison(llvm::StringRef Operator) {
  return llvm::is_contained({"<", ">", "<=", ">=", "==", "!="}, Operator);
}

/// Nothing, unless Tokens are an expression of integers.
std::optional<int64_t>
evaluateCondition(llvm::ArrayRef<llvm::StringRef> Tokens);

} // namespace launchfix

#endif
