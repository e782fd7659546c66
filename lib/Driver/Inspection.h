// From a command line to a plan:
//   findSources -> loadProgram -> planLaunches
// with the configuration, the suppressing comments and --since consulted on the
// way.

#ifndef LAUNCHFIX_DRIVER_INSPECTION_H
#define LAUNCHFIX_DRIVER_INSPECTION_H

#include "Driver/InspectionOptions.h"
#include "Driver/KernelResources.h"
#include "Driver/MeasuredLaunches.h"
#include "Project/ChangedLines.h"
#include "Rewrite/Patch.h"
#include "Settings/NoLint.h"
#include "Symbolic/Sym.h"

namespace launchfix {

class Inspection {
public:
  Inspection(FileSystem &FS, InspectionOptions Asked)
      : Sources(&FS), FS(FS), Asked(std::move(Asked)), Configured(FS),
        Silenced(Sources) {}

  /// Fills the members below. An error is a wrong call or configuration.
  llvm::Error run();

  /// Withdraws the fixes among Chosen whose text is not proved right. False if
  /// one was a grid-stride loop: Result is then planned anew, with the usual
  /// fix in its place, and needs new patches.
  llvm::Expected<bool> verify(llvm::ArrayRef<Patch> Patches,
                              std::set<size_t> &Chosen);

  /// Refers to this inspection.
  ProjectLayout layout();

  std::string Root;
  /// Those that were named, less those that are excluded.
  std::vector<std::string> Files;
  /// A message for each that could not be read; it costs only that file.
  std::vector<std::string> Unreadable;
  /// Those that were named and are not C++, such as a notebook.
  std::vector<std::string> Foreign;
  SourceFiles Sources;
  Plan Result;
  /// With --arch.
  std::optional<KernelResources> Resources;
  /// With --profile.
  std::optional<MeasuredLaunches> Measured;

private:
  llvm::Error findFiles();
  llvm::Error planWithResources();
  void suppressUnanalysed();
  Settings settingsFor(llvm::StringRef File);
  bool isOurs(llvm::StringRef File);

  FileSystem &FS;
  InspectionOptions Asked;
  Configurations Configured;
  Suppressions Silenced;
  std::optional<ChangedLines> Changed;
  /// The launches that are to have the usual fix, whatever their settings say.
  std::set<Span> WithoutLoop;
  SymContext Symbols;
  std::shared_ptr<Program> Code;
};

} // namespace launchfix

#endif
