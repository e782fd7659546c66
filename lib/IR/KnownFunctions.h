// What the functions of the toolkit and of the C library do. Their bodies are
// never read, so one that is not listed here stops a fix (condition 1). A name
// is not enough: Lower/IdentifyFunction.h decides whether a declaration is one.

#ifndef LAUNCHFIX_IR_KNOWNFUNCTIONS_H
#define LAUNCHFIX_IR_KNOWNFUNCTIONS_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace launchfix {

enum class Role : uint8_t {
  Unknown,
  /// Depends on its arguments alone. It reads the one object that each pointer
  /// or reference leads to, and writes those that are not const.
  Pure,
  Minimum,
  Maximum,
  Ceiling,
  Floor,
  Multiply24,
  /// Loads through its argument, as __ldg does.
  Load,
  /// Reads a texture or a surface, which may be bound to any memory.
  Fetch,
  Atomic,
  Print,
  Barrier,
  Shuffle,
  /// Any other operation that involves several threads.
  Collective,
  /// Returns new memory, or stores it through its first argument.
  Allocate,
  /// On the host: writes only through its pointers, and not after it returns.
  Harmless,
  /// On the host: the size or the data of a container or a string.
  Observer,
};

/// The pointers that a function may take, beside references to const values.
enum class Pointers : uint8_t {
  None,
  /// Each leads to one number or vector.
  ToOne,
  /// Each leads to the state of one of cuRAND's generators.
  ToState,
  /// The role promises nothing about their extent.
  Any,
};

struct KnownFunction {
  Role Is = Role::Unknown;
  Pointers Through = Pointers::None;
};

/// What the library's function of this name does.
KnownFunction listed(llvm::StringRef Name);
inline Role roleOf(llvm::StringRef Name) { return listed(Name).Is; }

/// Whether a barrier or a collective involves no thread of another warp.
bool isWarpOperation(llvm::StringRef Name);

/// The same for all atomics that commute with each other, else empty.
llvm::StringRef commutingClass(llvm::StringRef Atomic);

} // namespace launchfix

#endif
