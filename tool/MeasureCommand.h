// `launchfix measure`: the GPU time of a command, kernel by kernel.

#ifndef LAUNCHFIX_TOOL_MEASURECOMMAND_H
#define LAUNCHFIX_TOOL_MEASURECOMMAND_H

namespace launchfix {

int runMeasure(int argc, const char **argv);

} // namespace launchfix

#endif
