// `launchfix occupancy`: how full a block size keeps a GPU, for figures that
// are typed in or for the launches in a file.

#ifndef LAUNCHFIX_TOOL_OCCUPANCYCOMMAND_H
#define LAUNCHFIX_TOOL_OCCUPANCYCOMMAND_H

namespace launchfix {

int runOccupancy(int argc, const char **argv);

} // namespace launchfix

#endif
