// The options of the command itself.

#ifndef LAUNCHFIX_TOOL_LINTARGUMENTS_H
#define LAUNCHFIX_TOOL_LINTARGUMENTS_H

#include "Commands/Lint.h"
#include "SourceArguments.h"

namespace launchfix {

enum class Colour { Auto, Always, Never };

struct LintArguments {
  LintOptions Lint;
  Colour Colours = Colour::Auto;
};

/// None, after a message, for a wrong call.
std::optional<LintArguments> readLintArguments(int argc, const char **argv);

} // namespace launchfix

#endif
