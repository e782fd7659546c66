// A kernel that reads no built-in variable is plain C++ once `__global__` is
// defined away, so g++ may compile it too. It cannot then gain such a variable.

#ifndef LAUNCHFIX_PROGRAM_HOSTCOMPILER_H
#define LAUNCHFIX_PROGRAM_HOSTCOMPILER_H

#include "IR/Unit.h"
#include "Project/Repository.h"

namespace launchfix {

/// Objects if Kernel is of that kind, and a C++ compiler may read it.
Objection findHostCompiler(Repository &Files, const Function &Kernel);

} // namespace launchfix

#endif
