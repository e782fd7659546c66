// The user's files are parsed as nvcc would see them, but the libraries must go
// on seeing Clang, for they choose their built-ins by the compiler.

#ifndef LAUNCHFIX_FRONTEND_NVCCVIEW_H
#define LAUNCHFIX_FRONTEND_NVCCVIEW_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchfix {

/// Defines __NVCC__ and nvcc's version macros inside the user's files only,
/// and carries out the flags from showToUserFiles.
void showNvccToUserFiles(clang::Preprocessor &PP);

/// A flag that defines or undefines a macro inside the user's files only. The
/// libraries parse as ever, and their precompiled headers still serve.
std::string showToUserFiles(llvm::StringRef Macro,
                            const std::optional<std::string> &Value);
/// Whether such a flag defines __CUDA_ARCH__.
bool showsDeviceSide(const clang::Preprocessor &PP);
/// The name that the user's files see for a macro of the command line.
llvm::StringRef nameInUserFiles(llvm::StringRef Macro);

} // namespace launchfix

#endif
