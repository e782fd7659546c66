// What one run found and did, and the formats in which it can be told.

#ifndef LAUNCHFIX_REPORT_REPORT_H
#define LAUNCHFIX_REPORT_REPORT_H

#include "Driver/MeasuredLaunches.h"
#include "Driver/Plan.h"
#include "Report/Locator.h"

namespace launchfix {

struct Report {
  const Plan &Result;
  /// One for each of Result.Fixes.
  llvm::ArrayRef<Patch> Patches;
  /// What this run wrote.
  llvm::ArrayRef<FileChange> Changes;
  /// The files as they were read, and as they are now.
  SourceFiles &Sources;
  Locator &Now;
  /// The formats for CI give paths from here; the others, from the current
  /// folder.
  llvm::StringRef Root;
  llvm::StringRef Version;
  bool IsVerbose = false;
  bool HasStatistics = false;
  /// With --profile.
  const MeasuredLaunches *Measured = nullptr;

  /// In the order to tell them in: the costliest first, if they were measured.
  std::vector<std::reference_wrapper<const Verdict>> launches() const;
  /// Null unless it was seen to run.
  const MeasuredLaunch *measured(const Verdict &Launch) const {
    return Measured ? Measured->at(Launch.Launch) : nullptr;
  }
  const Fix *fixFor(const Verdict &Launch) const {
    return Launch.FixIndex ? &Result.Fixes[*Launch.FixIndex] : nullptr;
  }
};

/// Those that are told: none for a launch that is suppressed or left alone.
llvm::ArrayRef<Finding> findingsOf(const Verdict &Launch);

/// The place of a rule in allRules().
size_t indexOf(Rule Id);

// The words that the formats share.
llvm::StringRef severityOf(Rule Id);
llvm::StringRef nameOf(Status State);
std::string whyNotAnalysed(const Verdict &Launch);
std::string describe(const MeasuredLaunch &Ran);
std::string whyNoSafeFix(const Verdict &Launch, const Fix *Offered);

enum class Format { Text, Json, Sarif, GitHub, GitLab };

void printReport(const Report &Run, Format Output, llvm::raw_ostream &Out);

void printText(const Report &Run, llvm::raw_ostream &Out);
void printJson(const Report &Run, llvm::raw_ostream &Out);
void printSarif(const Report &Run, llvm::raw_ostream &Out);
void printGitHub(const Report &Run, llvm::raw_ostream &Out);
void printGitLab(const Report &Run, llvm::raw_ostream &Out);

/// A warning for each launch that could not be analysed.
void printNotAnalysed(const Report &Run, llvm::raw_ostream &Out);

} // namespace launchfix

#endif
