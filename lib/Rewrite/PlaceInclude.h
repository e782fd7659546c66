// Where `#include "launchfix.cuh"` goes in a file that is about to need it.

#ifndef LAUNCHFIX_REWRITE_PLACEINCLUDE_H
#define LAUNCHFIX_REWRITE_PLACEINCLUDE_H

#include "Source/Directives.h"
#include "Source/Edit.h"
#include "Source/SourceFiles.h"

namespace launchfix {

/// Whether what is declared just after Place is seen throughout Uses, in every
/// build that compiles any of them.
bool reaches(const DirectiveLine &Place, const Span &Uses);

/// Whether Include reaches Uses, be it only in the builds that have OpenCL.
bool serves(const DirectiveLine &Include, const Span &Uses,
            SourceFiles &Sources);

/// Inserts an #include of Path that reaches Uses: after the leading run of
/// includes, else after `#pragma once`, the include guard or the opening
/// comment. That is ahead of all code, and so never inside braces. ServesOthers
/// says that C or Fortran includes the file too.
Edit placeInclude(llvm::StringRef Path, const Span &Uses, SourceFiles &Sources,
                  bool ServesOthers = false);

/// The same for launchfix_cl.h, which must follow OpenCL's header, and so goes
/// after the last header that may bring that.
Edit placeOpenClInclude(llvm::StringRef Path, const Span &Uses,
                        SourceFiles &Sources);

} // namespace launchfix

#endif
