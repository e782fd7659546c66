// A line of source under a diagnostic, as Clang shows it:
//
//    12 |   scale<<<n, 1>>>(x, n);
//       |   ^    ~~~~~~~~~~
//       |        <<<launchfix::grid(scale, n), launchfix::block(scale, n)>>>
//
// Clang's own printer needs a SourceManager, and the parse is long over.

#ifndef LAUNCHFIX_REPORT_SNIPPET_H
#define LAUNCHFIX_REPORT_SNIPPET_H

#include "Report/Locator.h"

namespace launchfix {

/// The caret is at the start of Subject. FixIt is what would replace Marked.
void printSnippet(const Span &Subject, const Span &Marked,
                  llvm::StringRef FixIt, Locator &Now, llvm::raw_ostream &Out);

/// One line marked - and one marked +; either is left out if it is empty.
/// Ahead is new code that comes before After, and may be empty.
void printBeforeAndAfter(llvm::StringRef Before, llvm::StringRef Ahead,
                         llvm::StringRef After, llvm::raw_ostream &Out);

} // namespace launchfix

#endif
