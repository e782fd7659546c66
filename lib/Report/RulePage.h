// The pages of docs/rules, built in so that `explain` and SARIF's help say what
// the manual says.

#ifndef LAUNCHFIX_REPORT_RULEPAGE_H
#define LAUNCHFIX_REPORT_RULEPAGE_H

#include "Rules/Rule.h"

namespace launchfix {

/// In Markdown. A rule without a page has its summary.
llvm::StringRef rulePage(Rule Id);

} // namespace launchfix

#endif
