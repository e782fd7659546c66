// A document as GitHub and GitLab show it in a pull request.

#ifndef LAUNCHFIX_REPORT_MEASURE_PRINTMARKDOWN_H
#define LAUNCHFIX_REPORT_MEASURE_PRINTMARKDOWN_H

#include "Report/Occupancy/Document.h"

namespace launchfix {

/// The title, the table and the notes.
void printMarkdown(const Document &Doc, llvm::raw_ostream &Out);

} // namespace launchfix

#endif
