// The repairs of one launch while they are gathered.

#ifndef LAUNCHFIX_DRIVER_REPAIRER_H
#define LAUNCHFIX_DRIVER_REPAIRER_H

#include "Driver/RepairHazards.h"
#include "Emit/LaunchNames.h"
#include "Rules/Hazards.h"

namespace launchfix {

class Repairer {
public:
  Repairer(const Instance &One, FileStyles &Styles)
      : One(One), Site(One.site()), Styles(Styles), Sources(Styles.sources()),
        Own(One, *One.Source->Values, *One.Source->Host, Sources),
        Names(One, {}, Sources) {}

  Objection mend(const Hazard &Bug);

  Repair Result;

private:
  // RepairHazards.cpp
  Refusal byHand() const;
  Objection changes(const char *Caveat);
  /// A variable of the launch's function that has Value and is never assigned.
  const Variable *holderOf(Sym Value) const;
  Objection remakeGrid(const Hazard &Bug);
  Objection optIn();
  /// The size is plain where each thread writes to a slot of its own.
  Objection sizeShared();
  Objection passStream();
  bool hasSideEffects() const;

  // RepairKernel.cpp
  /// The uses of a kernel that may be edited for the sake of this launch.
  OrRefusal<Program::Uses> soleUse();
  /// The name of a parameter of the kernel that holds Count; else empty.
  std::string parameterFor(const Instance &Launch, Sym Count) const;
  Objection addParameter(const Program::Uses &Uses, Type Ty,
                         const std::string &Name, const std::string &Argument);
  /// For an axis that counts whole blocks, as a batch does.
  Objection capGrid(unsigned D);
  Objection addGuard();
  Objection widen();

  // RepairEmptyGrid.cpp
  /// A test that is false only where the size is not positive.
  std::optional<std::string> testOf(Sym Size);
  Objection skipEmpty();

  const Instance &One;
  const LaunchSite &Site;
  FileStyles &Styles;
  SourceFiles &Sources;
  /// A fix is written in the launch's own function.
  Arrival Own;
  LaunchNames Names;
  bool HasNewParameter = false;
};

} // namespace launchfix

#endif
