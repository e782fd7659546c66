// Is a launch that works slow, and if it looks so, is that meant?

#ifndef LAUNCHFIX_DRIVER_JUDGESPEED_H
#define LAUNCHFIX_DRIVER_JUDGESPEED_H

#include "Gpu/Profile.h"
#include "Rules/Reasons.h"
#include "Source/SourceFiles.h"

namespace launchfix {

struct SpeedQuestion {
  const Instance &Launch;
  const RuleSet &Enabled;
  /// What the kernel's resources have already shown.
  std::vector<Finding> Earlier;
  /// What it ran as, if it was measured.
  llvm::ArrayRef<ProfiledShape> Ran;
};

struct SpeedAnswer {
  std::vector<Finding> Found;
  /// Set where no rule that is on found anything.
  std::optional<Reason> Why;
  /// Whether Why excuses a shape that looks slow.
  bool IsDeliberate = false;
  /// Why Found is not worth reporting unless it gets a fix.
  std::optional<Reason> Doubt;
};

SpeedAnswer judgeSpeed(const SpeedQuestion &Asked, SourceFiles &Sources);

} // namespace launchfix

#endif
