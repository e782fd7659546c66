// `launchfix explain [RULE]`: a rule's page of the manual, or the list of
// rules.

#ifndef LAUNCHFIX_TOOL_EXPLAINCOMMAND_H
#define LAUNCHFIX_TOOL_EXPLAINCOMMAND_H

namespace launchfix {

int runExplain(int argc, const char **argv);

} // namespace launchfix

#endif
