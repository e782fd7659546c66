// The macros of compilers and libraries. Those of the parse are Clang's and
// this machine's, and need not be those of the user's build.

#ifndef LAUNCHFIX_LOWER_TOOLCHAINMACROS_H
#define LAUNCHFIX_LOWER_TOOLCHAINMACROS_H

#include "llvm/ADT/StringSet.h"

namespace clang {
class MacroInfo;
class Preprocessor;
class SourceManager;
} // namespace clang

namespace launchfix {

/// Whether Macro stands for a value that has a literal in it.
bool holdsNumber(const clang::MacroInfo &Macro);

/// Whether a macro that is not the user's may have another value in a build.
/// Any with a reserved name may, but for the sizes and limits of C's types; and
/// so may a library's version.
bool describesToolchain(llvm::StringRef Name, clang::Preprocessor &PP);

/// Whether nvcc too would have read the header that defines Macro, after the
/// user's files have included Headers. Clang reads more than nvcc unasked.
bool isFromSharedHeader(llvm::StringRef Name, const clang::MacroInfo &Macro,
                        const llvm::StringSet<> &Headers,
                        const clang::SourceManager &Sources);

} // namespace launchfix

#endif
