// The places where the compiler builds a value into the code, so that no
// Op::Setting shows that it came from a macro: template arguments, the test of
// `if constexpr`, constraints, pasted words, and whatever yields the size of a
// type.

#ifndef LAUNCHFIX_BUILDS_CONSTANTUSES_H
#define LAUNCHFIX_BUILDS_CONSTANTUSES_H

#include "Builds/SourceMap.h"

namespace launchfix {

/// The tokens after At that may be used so. It errs toward too many.
llvm::ArrayRef<Token> constantsAfter(llvm::ArrayRef<Token> Tokens, size_t At,
                                     const SourceMap &Map);

/// If At may declare a constant, an array or a type, the text that defines it.
llvm::ArrayRef<Token> definitionAt(llvm::ArrayRef<Token> Tokens, size_t At);

} // namespace launchfix

#endif
