// A proof reads the device's side of a kernel, and the helper's call is
// compiled for the host's. A name serves only if the two parses agree on it.

#ifndef LAUNCHFIX_EMIT_BOTHSIDES_H
#define LAUNCHFIX_EMIT_BOTHSIDES_H

#include "Transform/KernelEdit.h"

namespace launchfix {

/// Whether the host works out another value for the kernel's constant Name.
bool hasOtherValueOnHost(const Instance &Launch, llvm::StringRef Name);

/// Whether the host finds other bytes, or other elements, under the name of a
/// parameter or of its Part, which may be null.
bool hasOtherLayoutOnHost(const Instance &Launch, size_t Parameter,
                          const Field *Part);

} // namespace launchfix

#endif
