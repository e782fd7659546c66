// `launchfix devices`: the GPUs of this machine, and their limits.

#ifndef LAUNCHFIX_TOOL_DEVICESCOMMAND_H
#define LAUNCHFIX_TOOL_DEVICESCOMMAND_H

namespace launchfix {

int runDevices(int argc, const char **argv);

} // namespace launchfix

#endif
