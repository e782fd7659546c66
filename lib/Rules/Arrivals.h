// The ways in which host code comes to one launch: from the start of its own
// function, and from each caller in sight.

#ifndef LAUNCHFIX_RULES_ARRIVALS_H
#define LAUNCHFIX_RULES_ARRIVALS_H

#include "Legality/Mapping.h"
#include "Rules/Inputs.h"
#include <deque>

namespace launchfix {

/// The launch with the values that it has on one of those ways.
class Arrival {
  /// What Launch refers to.
  std::optional<LaunchSite> Site;
  launchfix::Launch Source;

public:
  Arrival(const Instance &Own, const LaunchValues &Values, const Trace &Host,
          SourceFiles &Sources);
  Arrival(const Arrival &) = delete;

  /// As its own function has it.
  const Instance &Own;
  /// With likely values. Its kernel is also known where a caller names it.
  const Instance Launch;
  const LaunchValues &Values;
  const Trace &Host;
  SourceFiles &Sources;
  Inputs Given;

  /// Whether the trace of the kernel has all of its code.
  bool seesKernel() const { return Launch.Kernel && !Launch.Device->Obstacle; }
  /// "line 12", with the name of the file if that is not the launch's.
  std::string lineOf(const Span &Place) const;
};

class Arrivals {
public:
  Arrivals(const Instance &Own, SourceFiles &Sources);

  /// Those from functions that nothing in sight calls: what the program does.
  std::vector<Arrival *> Outermost;
  /// Those, and the ones from functions that other files may call: what a
  /// library has to allow for.
  std::vector<Arrival *> Exposed;

private:
  std::deque<Arrival> All;
};

} // namespace launchfix

#endif
