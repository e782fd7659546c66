// What launchfix makes of each launch, and what it would change. Rewriting and
// reporting both work from this one result.

#ifndef LAUNCHFIX_DRIVER_PLAN_H
#define LAUNCHFIX_DRIVER_PLAN_H

#include "Emit/Fix.h"
#include "Rules/Rule.h"
#include "Source/Refusal.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace launchfix {

/// One instantiation of a launch, as far as it is known before run time.
struct KnownShape {
  /// The kernel's mangled name, and the main file that compiles its body.
  std::string Symbol;
  std::string Unit;
  std::optional<int64_t> Threads;
  std::optional<int64_t> DynamicShared;
};

enum class Status { Ok, Deliberate, Suppressed, Reported, Fixed, NotAnalysed };

struct Verdict {
  /// From the kernel's name to the closing parenthesis.
  Span Launch;
  /// From `<<<` to `>>>`.
  Span Chevrons;
  std::string Kernel;
  std::vector<KnownShape> Shapes;
  /// What the helper is told, where it already chooses the block.
  std::optional<Hints> HelperBlock;

  /// Planning never gives Fixed; whoever writes the fix sets it.
  Status State = Status::Ok;
  /// Why the launch is left alone, or was not analysed.
  std::string Reason;
  /// If not, Reason says what was in the way, and nothing of the launch's
  /// speed.
  bool IsJudged = true;

  std::vector<Finding> Findings;
  /// Into Plan::Fixes; it mends all of Findings.
  std::optional<size_t> FixIndex;
  /// Set where there are findings and no safe fix.
  std::optional<Refusal> Refused;
};

struct Plan {
  /// Each launch once, by file and offset.
  std::vector<Verdict> Verdicts;
  std::vector<Fix> Fixes;
};

} // namespace launchfix

#endif
