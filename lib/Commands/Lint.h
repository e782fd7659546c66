// The main command: inspect the files, write or print the fixes, and report.

#ifndef LAUNCHFIX_COMMANDS_LINT_H
#define LAUNCHFIX_COMMANDS_LINT_H

#include "Driver/InspectionOptions.h"
#include "Report/Report.h"

namespace launchfix {

struct LintOptions {
  InspectionOptions Asked;
  bool Check = false;
  bool Diff = false;
  bool Strict = false;
  bool Statistics = false;
  bool Verbose = false;
  bool PreCommit = false;
  Format Output = Format::Text;
  /// Of launchfix, for the reports.
  llvm::StringRef Version;
};

/// Prints to the standard streams, and returns the exit status.
int lint(FileSystem &FS, const LintOptions &Given);

} // namespace launchfix

#endif
