// Two kernels with the same polynomials may still differ in the types that hold
// them, as `(i - 5) / 2` does with an int and an unsigned i.

#ifndef LAUNCHFIX_LEGALITY_SAMETYPES_H
#define LAUNCHFIX_LEGALITY_SAMETYPES_H

#include "Symbolic/Trace.h"

namespace launchfix {

struct CanonicalUse {
  /// In a form that is the same for both kernels.
  Sym Value;
  const IntegerUse *Source;
};

/// Whether each use of an integer has the type that it had, or else both types
/// are sure to hold the value.
bool keepsTypes(llvm::ArrayRef<CanonicalUse> Old,
                llvm::ArrayRef<CanonicalUse> New);

} // namespace launchfix

#endif
