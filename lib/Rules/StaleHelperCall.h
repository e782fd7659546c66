// The rule for launches that launchfix.cuh sizes.

#ifndef LAUNCHFIX_RULES_STALEHELPERCALL_H
#define LAUNCHFIX_RULES_STALEHELPERCALL_H

#include "Legality/SizedLaunch.h"

namespace launchfix {

struct HelperVerdict {
  /// What the helper is told, where that can be read.
  std::optional<Contract> Terms;
  /// None if the call fits its kernel.
  std::optional<Breach> Fault;
};

/// The kernel must be known.
HelperVerdict checkStaleHelperCall(const Instance &Launch);

} // namespace launchfix

#endif
