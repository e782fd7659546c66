// What the functions of the toolkit and of the C library do. Their bodies are
// never read, so one that is not listed here stops a fix (condition 1).

#ifndef LAUNCHFIX_IR_KNOWNFUNCTIONS_H
#define LAUNCHFIX_IR_KNOWNFUNCTIONS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace launchfix {

enum class Role : uint8_t {
  Unknown,
  /// Depends on its arguments alone, and touches only what they point to.
  Pure,
  Minimum,
  Maximum,
  Ceiling,
  Floor,
  Multiply24,
  /// Loads through its argument, as __ldg does.
  Load,
  Atomic,
  Print,
  Barrier,
  Shuffle,
  /// Any other operation that involves several threads.
  Collective,
  /// Returns new memory, or stores it through its first argument.
  Allocate,
  /// On the host: writes to no variable, unless it is handed its address.
  Harmless,
  /// On the host: a container's size or data.
  Observer,
};

Role roleOf(llvm::StringRef Name);

/// The same for all atomics that commute with each other, else empty.
llvm::StringRef commutingClass(llvm::StringRef Atomic);

} // namespace launchfix

#endif
