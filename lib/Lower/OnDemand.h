// What a compiler makes only while something uses it. A fix that drops the last
// use would take it out of the program.

#ifndef LAUNCHFIX_LOWER_ONDEMAND_H
#define LAUNCHFIX_LOWER_ONDEMAND_H

#include "IR/Unit.h"
#include "Lower/Survey.h"

namespace launchfix {

/// Reached are the functions that the code around the launches calls.
std::vector<OnDemand>
findOnDemand(const Survey &Code,
             llvm::ArrayRef<const clang::FunctionDecl *> Reached,
             Spans &Places);

} // namespace launchfix

#endif
