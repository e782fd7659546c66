// Judges every launch of a program:
//   is it poor? (Rules)  is a change safe? (Legality)  what instead? (Spelling)

#ifndef LAUNCHFIX_DRIVER_PLANLAUNCHES_H
#define LAUNCHFIX_DRIVER_PLANLAUNCHES_H

#include "Driver/Plan.h"
#include "Source/SourceFiles.h"
#include "Transform/Strategy.h"
#include <functional>

namespace launchfix {

class MeasuredLaunches;
class Program;

/// What the options, the configuration and NOLINT comments say of one launch.
struct LaunchSettings {
  RuleSet Enabled = defaultRules();
  /// Those of Enabled that the user has asked for by name.
  RuleSet Selected;
  /// A launch whose findings are all among these is Suppressed.
  RuleSet Suppressed;
  Strategy Form = Strategy::Occupancy;
  /// False to leave the launch out of the plan altogether.
  bool IsWanted = true;
};

struct PlanOptions {
  /// Kernel is the kernel's definition, where that is known.
  std::function<LaunchSettings(const Span &Launch, const Span &Kernel)>
      SettingsFor = [](const Span &, const Span &) { return LaunchSettings(); };
  /// Whether a fix may change File. One that would have to is refused.
  std::function<bool(llvm::StringRef File)> MayEdit = [](llvm::StringRef) {
    return true;
  };
  /// Findings that take a kernel's registers and a device to see.
  std::function<std::vector<Finding>(const KnownShape &)> CheckResources =
      [](const KnownShape &) { return std::vector<Finding>(); };
  /// With --profile.
  const MeasuredLaunches *Measured = nullptr;
  /// Whether unsafe fixes will be applied. They are planned either way, but
  /// only then may they share edits with safe ones.
  bool UnsafeFixes = false;
};

Plan planLaunches(Program &Code, const PlanOptions &Options,
                  SourceFiles &Sources);

} // namespace launchfix

#endif
