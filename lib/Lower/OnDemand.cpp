#include "Lower/OnDemand.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace launchfix {

static bool runsAtStartup(const VarDecl *D) {
  return isTemplateInstantiation(D->getTemplateSpecializationKind()) &&
         ((D->hasInit() && !D->hasConstantInitialization()) ||
          D->needsDestruction(D->getASTContext()));
}

template <class Kind>
static void addDefinition(const Kind *D, Spans &Places,
                          std::vector<OnDemand> &All) {
  if (const Kind *Pattern = D->getTemplateInstantiationPattern())
    D = Pattern;
  const Span Declared = Places.expanded(D->getFirstDecl()->getLocation()),
             Defined = Places.expanded(D->getLocation());
  // No file can have a class without the members that are defined in it.
  if (!D->isCXXClassMember() || Declared != Defined)
    All.push_back(
        {OnDemand::Definition, D->getNameAsString(), Defined, Declared});
}

static void addCopies(const CXXRecordDecl *Closure, Spans &Places,
                      std::vector<OnDemand> &All) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *Self = nullptr;
  Closure->getCaptureFields(Fields, Self);
  for (const LambdaCapture &Each : Closure->captures())
    if (const FieldDecl *Copy = Each.capturesVariable()
                                    ? Fields.lookup(Each.getCapturedVar())
                                    : nullptr;
        Copy && !Copy->getType()->isReferenceType() &&
        !Copy->getType().isTriviallyCopyableType(Closure->getASTContext()))
      All.push_back({OnDemand::Copy,
                     Each.getCapturedVar()->getNameAsString(),
                     Places.expanded(Each.getLocation()),
                     {}});
}

std::vector<OnDemand> findOnDemand(const Survey &Code,
                                   llvm::ArrayRef<const FunctionDecl *> Reached,
                                   Spans &Places) {
  std::vector<OnDemand> All;
  llvm::DenseSet<const VarDecl *> Seen;
  for (const VarDecl *Each : Code.Globals) {
    const VarDecl *D = Each->getDefinition();
    if (!D || D->isTemplated() || D->isInvalidDecl() || !Seen.insert(D).second)
      continue;
    if (runsAtStartup(D))
      All.push_back({OnDemand::Startup, D->getNameAsString(), {}, {}});
    else if (D->isUsed() && D->getASTContext().GetGVALinkageForVariable(D) ==
                                GVA_DiscardableODR)
      addDefinition(D, Places, All);
  }
  for (const FunctionDecl *Each : Reached)
    if (const FunctionDecl *D = Each->getDefinition();
        D && !D->isDependentContext() && !D->isInvalidDecl() &&
        D->getASTContext().GetGVALinkageForFunction(D) == GVA_DiscardableODR)
      addDefinition(D, Places, All);
  for (const FunctionDecl *D : Code.Functions)
    if (isLambdaCallOperator(D) && !D->isInvalidDecl() &&
        !cast<CXXMethodDecl>(D)->getParent()->isInvalidDecl())
      addCopies(cast<CXXMethodDecl>(D)->getParent(), Places, All);
  return All;
}

} // namespace launchfix
