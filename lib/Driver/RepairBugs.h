// The unsafe fixes that need no new shape: for launches with a bug whose intent
// is plain.

#ifndef LAUNCHFIX_DRIVER_REPAIRBUGS_H
#define LAUNCHFIX_DRIVER_REPAIRBUGS_H

#include "Driver/Judge.h"
#include "Emit/HelperCall.h"

namespace launchfix {

/// What a repair of the launch's bug may change.
const char *caveatOfBug(const Judgement &Launch);

std::vector<Edit> swapGridAndBlock(const LaunchSite &Site,
                                   SourceFiles &Sources);

/// Makes the grid anew from the kernel's bounds, and leaves the block as it is.
std::optional<Edit> roundUp(const Instance &Launch, SourceFiles &Sources);

/// A call to the helper that is made anew from the kernel as it now is.
struct RenewedCall {
  HelperCall Call;
  /// The `launchfix::each(...)` to replace, where the launch has a shape.
  std::optional<Edit> Head;
};
OrRefusal<RenewedCall> renewCall(const Instance &Launch, SourceFiles &Sources);

} // namespace launchfix

#endif
