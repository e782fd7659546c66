// `launchfix tuning`: what calibration has found, and the gain for each kernel.

#ifndef LAUNCHFIX_TOOL_TUNINGCOMMAND_H
#define LAUNCHFIX_TOOL_TUNINGCOMMAND_H

namespace launchfix {

int runTuning(int argc, const char **argv);

} // namespace launchfix

#endif
