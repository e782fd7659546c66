// Clang goes on after an error in a declaration: it takes `int` for a type that
// it does not know, counts on past an enumerator, and leaves out a base class
// or an overload. The code that uses the declaration then shows no error.

#ifndef LAUNCHFIX_LOWER_GUESSEDMEANINGS_H
#define LAUNCHFIX_LOWER_GUESSEDMEANINGS_H

#include "Lower/Gaps.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace launchfix {

/// The expressions whose meaning rests on such a guess.
std::vector<Refusal> findGuessedMeanings(clang::ASTContext &Context,
                                         Spans &Places, const Gaps &Unseen);

} // namespace launchfix

#endif
