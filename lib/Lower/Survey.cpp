#include "Lower/Survey.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace launchfix {
namespace {

class Surveyor {
public:
  Surveyor(Survey &Found, const SourceManager &Sources)
      : Found(Found), Sources(Sources) {}

  void declaration(const Decl *D) {
    if (!D || !Seen.insert(D).second)
      return;
    if (const auto *Named = dyn_cast<NamedDecl>(D))
      if (Named->getIdentifier() &&
          (D->isTemplateParameter() ||
           !D->getDeclContext()->getRedeclContext()->isTranslationUnit()))
        Found.InnerNames.insert(Named->getName());
    if (const TemplateParameterList *Parameters =
            D->getDescribedTemplateParams())
      for (const Decl *Parameter : *Parameters)
        declaration(Parameter);
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      return function(Function);
    if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      if (Variable->isFileVarDecl())
        Found.Globals.push_back(Variable);
      return statement(Variable->getInit());
    }
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      return declaration(Friend->getFriendDecl());
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      return instances(Template);
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
      return instances(Template);
    if (const auto *Scope = dyn_cast<DeclContext>(D))
      for (const Decl *Member : Scope->decls())
        declaration(Member);
  }

  void findCallers() {
    for (auto [Caller, Callee] : Calls)
      if (Found.Launchers.contains(Callee->getDefinition()))
        Found.Callers.insert(Caller);
  }

private:
  template <class Template> void instances(const Template *D) {
    declaration(D->getTemplatedDecl());
    for (const Decl *Instance : D->specializations())
      for (const Decl *Redeclared : Instance->redecls())
        declaration(Redeclared);
  }

  void function(const FunctionDecl *D) {
    if (!D->doesThisDeclarationHaveABody())
      return;
    const FunctionDecl *Outer = std::exchange(Current, D);
    for (const ParmVarDecl *Parameter : D->parameters())
      Found.InnerNames.insert(Parameter->getName());
    if (!D->isDependentContext())
      Found.Functions.insert(D);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        statement(Member->getInit());
    statement(D->getBody());
    Current = Outer;
  }

  void statement(const Stmt *S, bool IsOnlyRead = false) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
      return reference(Reference, IsOnlyRead);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      return lambda(Lambda);
    if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        declaration(D);
      return;
    }
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && Current)
      call(Call);

    const auto *Member = dyn_cast<MemberExpr>(S);
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S))
      IsOnlyRead = Cast->getCastKind() == CK_LValueToRValue ||
                   (Cast->getCastKind() == CK_NoOp &&
                    Cast->getType().isConstQualified());
    else if (!isa<ParenExpr, ConditionalOperator>(S) && !Member)
      IsOnlyRead = false;
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S);
    for (const Stmt *Child : S->children())
      if (!Launch || Child != Launch->getCallee() || !Launch->getDirectCallee())
        statement(Child, IsOnlyRead);
  }

  void reference(const DeclRefExpr *E, bool IsOnlyRead) {
    if (E->getDecl()->hasAttr<CUDAGlobalAttr>() &&
        !(Current && Current->isDependentContext()))
      Found.KernelAddresses.push_back(E);
    const auto *Variable = dyn_cast<VarDecl>(E->getDecl());
    if (!Variable)
      return;
    if (!IsOnlyRead && !Variable->getType().isConstQualified() &&
        !(Current && Current->isDependentContext()))
      Found.Written.insert(Variable->getCanonicalDecl());
    SourceLocation Where = E->getLocation();
    if (Sources.getSpellingLoc(Where) != Sources.getFileLoc(Where))
      Found.NamedInMacros.insert(Variable);
  }

  void lambda(const LambdaExpr *E) {
    for (const LambdaCapture &Capture : E->captures())
      if (E->isInitCapture(&Capture)) {
        declaration(Capture.getCapturedVar());
        Found.Written.insert(Capture.getCapturedVar());
      }
    if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      return declaration(Generic);
    declaration(E->getCallOperator());
  }

  void call(const CallExpr *E) {
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E);
    if (Current->isDependentContext()) {
      if (Launch)
        Found.Patterns.push_back(Launch);
    } else if (Launch) {
      Found.Launchers.insert(Current);
    } else if (const FunctionDecl *Callee = E->getDirectCallee()) {
      Calls.emplace_back(Current, Callee);
    }
  }

  Survey &Found;
  const SourceManager &Sources;
  const FunctionDecl *Current = nullptr;
  llvm::DenseSet<const Decl *> Seen;
  std::vector<std::pair<const FunctionDecl *, const FunctionDecl *>> Calls;
};

} // namespace

Survey survey(ASTContext &Context, Spans &Places) {
  Survey Found;
  Surveyor Walk(Found, Context.getSourceManager());
  // decls() would read the whole precompiled header.
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (Places.isUserCode(D->getLocation())) {
      Found.TopLevel.push_back(Places.expanded(D->getSourceRange()));
      Walk.declaration(D);
    }
  Walk.findCallers();
  return Found;
}

} // namespace launchfix
