// Says what is known of the results that came back from the device, and no
// more.

#ifndef LAUNCHFIX_REPORT_MEASURE_DESCRIBECOPIES_H
#define LAUNCHFIX_REPORT_MEASURE_DESCRIBECOPIES_H

#include "Gpu/Measure/Compare.h"

namespace launchfix {

std::vector<std::string> describeCopies(const Recording &Run);

std::vector<std::string> describeCopies(const CopiesChange &Change,
                                        const Recording &Before,
                                        const Recording &After);

llvm::StringRef nameOf(CopiesChange::Verdict Is);

} // namespace launchfix

#endif
