#include "DevicesCommand.h"
#include "Gpu/QueryDevices.h"
#include "OccupancyFormat.h"
#include "Report/Occupancy/DescribeDevices.h"
#include "Subcommand.h"

using namespace llvm;

namespace launchfix {

int runDevices(int argc, const char **argv) {
  AnswerFormat Format;
  if (!parseArguments(argc, argv,
                      "List this machine's GPUs and their limits.\n"))
    return ExitError;

  Format.print(describeDevices(queryDevices()));
  return ExitClean;
}

} // namespace launchfix
