#include "Lower/Linkage.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace launchfix {

bool mayRunOtherBody(const FunctionDecl *D) {
  return D->isWeak() || (D->isExternallyVisible() &&
                         (D->getMostRecentDecl()->hasAttr<GNUInlineAttr>() ||
                          D->isMultiVersion()));
}

bool isEmittedForOthers(const FunctionDecl *D) {
  ASTContext &Context = D->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  const FunctionDecl *Defined = D->getDefinition();
  if (!Defined ||
      Context.GetGVALinkageForFunction(Defined) != GVA_DiscardableODR)
    return false;
  if (const FunctionDecl *Pattern = Defined->getTemplateInstantiationPattern())
    Defined = Pattern;
  return Sources.isInMainFile(Defined->getLocation()) &&
         !Sources.isInMainFile(Defined->getFirstDecl()->getLocation());
}

} // namespace launchfix
