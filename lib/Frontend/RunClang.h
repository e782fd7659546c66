// Sets Clang up from flags and runs it once, for a parse or a precompilation.

#ifndef LAUNCHFIX_FRONTEND_RUNCLANG_H
#define LAUNCHFIX_FRONTEND_RUNCLANG_H

#include "Frontend/ParserDisk.h"
#include "Frontend/Toolchain.h"
#include "Project/CompileFlags.h"

namespace clang {
class DiagnosticConsumer;
class FrontendAction;
} // namespace clang

namespace launchfix {

/// The arguments of `clang -cc1`, but for its input and output. Precompiled
/// takes the place of the prelude; it may be empty.
std::vector<std::string> clangArguments(const Toolchain &Tools,
                                        const CompileFlags &Flags,
                                        llvm::StringRef Precompiled);

llvm::IntrusiveRefCntPtr<ParserDisk>
makeDisk(FileSystem &FS, const Toolchain &Tools, const CompileFlags &Flags);

/// Action's consumer says which function bodies to skip. Returns whether there
/// was no error.
bool runClang(llvm::ArrayRef<std::string> Arguments, ParserDisk &Disk,
              clang::DiagnosticConsumer &Diagnostics,
              clang::FrontendAction &Action);

} // namespace launchfix

#endif
