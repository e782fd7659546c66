// The options of the command itself.

#ifndef LAUNCHFIX_TOOL_LINTARGUMENTS_H
#define LAUNCHFIX_TOOL_LINTARGUMENTS_H

#include "SourceArguments.h"

namespace launchfix {

enum class Format { Text, Json, Sarif, GitHub, GitLab };
enum class Colour { Auto, Always, Never };

struct LintArguments {
  Request Asked;
  bool Check = false;
  bool Diff = false;
  bool Strict = false;
  bool Statistics = false;
  bool Verbose = false;
  bool PreCommit = false;
  Format Output = Format::Text;
  Colour Colours = Colour::Auto;
};

/// None, after a message, for a wrong call.
std::optional<LintArguments> readLintArguments(int argc, const char **argv);

} // namespace launchfix

#endif
