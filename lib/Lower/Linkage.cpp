#include "Lower/Linkage.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace launchfix {

bool mayRunOtherBody(const FunctionDecl *D) {
  return D->isWeak() || (D->isExternallyVisible() &&
                         (D->getMostRecentDecl()->hasAttr<GNUInlineAttr>() ||
                          D->isMultiVersion()));
}

} // namespace launchfix
