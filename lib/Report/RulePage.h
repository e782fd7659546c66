// The pages of docs/rules, built in so that `explain` and SARIF's help say what
// the manual says.

#ifndef LAUNCHFIX_REPORT_RULEPAGE_H
#define LAUNCHFIX_REPORT_RULEPAGE_H

#include "Rules/Rule.h"
#include "llvm/Support/raw_ostream.h"

namespace launchfix {

/// In Markdown. A rule without a page has its summary.
llvm::StringRef rulePage(Rule Id);

/// For the warning `not-analysed`, which is no rule.
llvm::StringRef notAnalysedPage();

/// A line for each rule.
void printRuleList(llvm::raw_ostream &Out);

} // namespace launchfix

#endif
