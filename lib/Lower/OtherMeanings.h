// Code that both compilers accept, and that nvcc reads otherwise than Clang.

#ifndef LAUNCHFIX_LOWER_OTHERMEANINGS_H
#define LAUNCHFIX_LOWER_OTHERMEANINGS_H

#include "IR/Unit.h"
#include "Lower/Spans.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace launchfix {

std::vector<Refusal> findOtherMeanings(clang::ASTContext &Context,
                                       Spans &Places);

} // namespace launchfix

#endif
