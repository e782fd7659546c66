// The products that two turns of a loop have in common. Once the loop is
// unrolled, a compiler computes such a product once, and may no longer fuse it.

#ifndef LAUNCHFIX_SYMBOLIC_SHAREDPRODUCTS_H
#define LAUNCHFIX_SYMBOLIC_SHAREDPRODUCTS_H

#include "Symbolic/Trace.h"

namespace launchfix {

/// Both also hold other values, such as those of routines.
struct SharedProducts {
  /// As `a * x[i]` is, beside `a * x[i + 1]`.
  std::set<Atom> WithOthers;
  /// As `a * x[i / 2]` is.
  std::set<Atom> WithThemselves;
};

SharedProducts findSharedProducts(const Function &Kernel, const Trace &Run);

} // namespace launchfix

#endif
