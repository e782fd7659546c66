// Tells Clang where the search of the repository found each header. Adding
// their folders instead would also change what other names lead to.

#ifndef LAUNCHFIX_FRONTEND_HEADERMAP_H
#define LAUNCHFIX_FRONTEND_HEADERMAP_H

#include "Project/ParseJob.h"

namespace launchfix {

/// The bytes of a Clang header map (clang/Lex/HeaderMapTypes.h).
std::string writeHeaderMap(const std::map<std::string, FoundHeader> &Found);

} // namespace launchfix

#endif
