// --dump: what one step of the analysis concluded for each launch.

#ifndef LAUNCHFIX_DRIVER_DUMP_H
#define LAUNCHFIX_DRIVER_DUMP_H

#include "Source/SourceFiles.h"
#include "llvm/Support/raw_ostream.h"

namespace launchfix {

class Program;

enum class Stage { Tree, Trace, Mapping };

void dump(Stage Wanted, Program &Code, SourceFiles &Sources,
          llvm::raw_ostream &Out);

} // namespace launchfix

#endif
