// Puts the limits of this machine's GPUs into words, and into JSON.

#ifndef LAUNCHFIX_REPORT_OCCUPANCY_DESCRIBEDEVICES_H
#define LAUNCHFIX_REPORT_OCCUPANCY_DESCRIBEDEVICES_H

#include "Gpu/QueryDevices.h"
#include "Report/Occupancy/Document.h"

namespace launchfix {

/// A machine without a GPU is an answer too, which gives the reason.
Answer describeDevices(llvm::Expected<std::vector<Device>> Installed);

} // namespace launchfix

#endif
