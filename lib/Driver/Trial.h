// One build of the files, before and after some fixes. Trial.cpp pairs the two
// texts, and each of TrialUnits, TrialLaunches and TrialHosts compares a part.

#ifndef LAUNCHFIX_DRIVER_TRIAL_H
#define LAUNCHFIX_DRIVER_TRIAL_H

#include "Driver/Plan.h"
#include "Legality/Instance.h"
#include "Program/Program.h"
#include "Rewrite/FileChange.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

namespace launchfix {

/// Why each fix fails, by its index.
using Failures = std::map<size_t, Refusal>;

class Trial {
public:
  Trial(llvm::ArrayRef<FileChange> Changes, const Plan &Result,
        const std::set<size_t> &Chosen, Program &Old, Program &New,
        SourceFiles &Sources, SourceFiles &Patched);

  Failures run();

private:
  /// No error or warning is new, and the same code runs at the start.
  void checkUnits();
  void checkDiagnostics();
  std::vector<size_t> blame(const Span &Error, const Unit &In) const;
  bool dropsName(const Fix &Change, llvm::StringRef Name) const;

  /// Calls fit their kernels, repaired bugs are gone, and an edited kernel does
  /// the same work.
  void checkLaunches();
  Objection checkEnqueue(const Span &Place);
  Objection checkMended(const Verdict &Launch);

  /// The functions around the launches do what they did.
  void checkHosts();

  Span original(Span Place) const;
  Span patched(const Span &Chevrons);
  bool isEdited(const Function &Kernel) const;
  Objection checkLaunch(
      const Span &Place,
      llvm::function_ref<Objection(const Instance &, const Instance &)> Check);

  const Plan &Result;
  const std::set<size_t> &Chosen;
  Program &Old, &New;
  SourceFiles &Sources, &Patched;
  std::map<llvm::StringRef, const FileChange *> Changed;
  std::vector<const Unit *> Affected, Counterparts;
  llvm::StringMap<llvm::DenseMap<unsigned, unsigned>> Moved;
  Failures Failed;
};

} // namespace launchfix

#endif
