// The command itself, `launchfix [options] <file or folder>...`:
//   inspect -> patch -> write, or print a diff -> report

#ifndef LAUNCHFIX_TOOL_LINTCOMMAND_H
#define LAUNCHFIX_TOOL_LINTCOMMAND_H

namespace launchfix {

int runLint(int argc, const char **argv);

} // namespace launchfix

#endif
