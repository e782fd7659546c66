// The declarations that following a word to the top level would miss: those
// that show no name, and those inside a function.

#ifndef LAUNCHFIX_BUILDS_HIDDENNAMES_H
#define LAUNCHFIX_BUILDS_HIDDENNAMES_H

#include "Builds/SourceMap.h"

namespace launchfix {

/// Whether some build may leave a directive out.
bool isOptional(const Directive &Line, const SourceMap &Map);

/// Whether builds differ in a declaration, and code may use it without any
/// of its names: it is an operator, a macro writes it, or no name was found.
bool isHiddenOption(const TopLevel &Declaration, const SourceMap &Map);

/// The statement of a function that may declare the word at At; else empty.
llvm::ArrayRef<Token> localDeclarationAt(llvm::ArrayRef<Token> Tokens,
                                         size_t At);

/// The local names that a macro at At may declare, in any build; nothing if
/// it pastes words, and so may declare any.
std::optional<std::vector<llvm::StringRef>>
localsWrittenAt(llvm::ArrayRef<Token> Tokens, size_t At, const SourceMap &Map);

} // namespace launchfix

#endif
