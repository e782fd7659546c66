// The scripts that cannot bear a new header beside a source, or a new #include
// in it. Those that only have to list it are in FileLists.h.

#ifndef LAUNCHFIX_PROJECT_HELPERINSCRIPTS_H
#define LAUNCHFIX_PROJECT_HELPERINSCRIPTS_H

#include "Source/SourceFiles.h"
#include "llvm/Support/Error.h"

namespace launchfix {

/// Says which script, from the folder of File up to Root, would fail once File
/// includes Header.
llvm::Error checkScripts(llvm::StringRef Header, llvm::StringRef File,
                         llvm::StringRef Root, SourceFiles &Sources);

} // namespace launchfix

#endif
