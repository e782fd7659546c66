// The code that a launch runs in one build, and the code that leads to it.

#ifndef LAUNCHFIX_BUILDS_REACH_H
#define LAUNCHFIX_BUILDS_REACH_H

#include "Builds/Slice.h"
#include "Program/Program.h"

namespace launchfix {

/// It only grows, as launches are added.
class Reach {
public:
  /// Adds the launch's statement and its kernel, with all that they call.
  void addLaunch(Program &Code, const Launch &L);
  /// Adds a launch that Main has only in other builds.
  void addSkipped(const Unit &Main, const Span &Place) {
    Units.insert(&Main);
    Pieces.insert(Place);
  }
  /// Adds the host code that may run before the launch in its function.
  void addHost(Program &Code, const Launch &L);

  void addTo(Slice &Text) const;
  size_t size() const {
    return Functions.size() + Pieces.size() + Statements.size() +
           Lambdas.size() + Units.size();
  }

  /// The units that hold any of it, first that of the first launch.
  llvm::SetVector<const Unit *> Units;

private:
  void addKernel(Program &Code, const Function &Kernel);
  void addHostCallees(Program &Code, const Function &Caller, const Span &Within,
                      bool EntersGaps);

  std::set<Span> Functions, Pieces, Statements;
  /// Each may run after any code of the function around it.
  std::set<Span> Lambdas;
  /// The macros and templates through which the launch has instances.
  std::set<std::string> Shared;
  std::set<std::pair<const Function *, bool>> Followed;
};

} // namespace launchfix

#endif
