// Whether host code can be repeated or left out with no change in behaviour.

#include "Lower/IdentifyFunction.h"
#include "Lower/Lowering.h"
#include "Source/Tokens.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace launchfix {

static const Stmt *findEffect(const Stmt *S, const SourceManager &Sources,
                              unsigned Depth);

/// Whether another build could put statements into a body that has none here.
static bool hasHiddenStatements(const FunctionDecl *Callee) {
  ASTContext &Context = Callee->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  std::vector<Token> Tokens = tokenize(Lexer::getSourceText(
      Sources.getExpansionRange(Callee->getBody()->getSourceRange()), Sources,
      Context.getLangOpts()));
  for (size_t At = 1; At < Tokens.size(); ++At) {
    const Token &T = Tokens[At];
    bool BeginsStatement = llvm::is_contained({";", "{", "}", ")", "else", ":"},
                                              Tokens[At - 1].Text);
    if (T.InDirective || (BeginsStatement && T.Is == Token::Word &&
                          Context.Idents.get(T.Text).hadMacroDefinition()))
      return true;
  }
  return false;
}

/// Whether declaring D does no more than compute its initializer.
static bool isInert(const Decl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  return !Variable ||
         ((Variable->hasLocalStorage() || Variable->isConstexpr()) &&
          !Variable->hasAttr<CleanupAttr>() &&
          !Variable->needsDestruction(D->getASTContext()));
}

static bool isInitializedByUse(const Decl *D) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  return Variable && Variable->getTLSKind() == VarDecl::TLS_Dynamic &&
         !Variable->isLocalVarDecl() && !Variable->hasConstantInitialization();
}

static bool isPure(const FunctionDecl *Callee, const SourceManager &Sources,
                   unsigned Depth) {
  if (!Callee)
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual())
    return false;
  if (!Sources.isInSystemHeader(Callee->getLocation()))
    return Depth < 4 && Callee->hasBody() && !Callee->isWeak() &&
           !hasHiddenStatements(Callee) &&
           !findEffect(Callee->getBody(), Sources, Depth + 1);
  Role Is = identify(Callee);
  return Is == Role::Observer ||
         (!Method && Callee->getIdentifier() &&
          llvm::is_contained({Role::Pure, Role::Minimum, Role::Maximum,
                              Role::Ceiling, Role::Floor},
                             Is) &&
          llvm::none_of(Callee->parameters(), [](const ParmVarDecl *D) {
            return D->getType()->isPointerType();
          }));
}

static const Stmt *findEffect(const Stmt *S, const SourceManager &Sources,
                              unsigned Depth) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return nullptr;
  if (const auto *E = dyn_cast<Expr>(S);
      E && (E->containsErrors() || E->getType().isVolatileQualified()))
    return S;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    return findEffect(Default->getExpr(), Sources, Depth);

  bool IsPlain =
      isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr, StringLiteral, MemberExpr,
          CXXThisExpr, ArraySubscriptExpr, ParenExpr, CastExpr,
          ConditionalOperator, FullExpr, MaterializeTemporaryExpr, InitListExpr,
          SubstNonTypeTemplateParmExpr, CompoundStmt, ReturnStmt, IfStmt,
          NullStmt>(S);
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    IsPlain = !isInitializedByUse(Name->getDecl());
  else if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    IsPlain = !Binary->isAssignmentOp();
  else if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    IsPlain = llvm::all_of(Declarations->decls(), isInert);
  else if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    IsPlain = !Unary->isIncrementDecrementOp();
  else if (const auto *Call = dyn_cast<CallExpr>(S))
    IsPlain = isPure(Call->getDirectCallee(), Sources, Depth);
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    IsPlain = Construct->getConstructor()->isTrivial() ||
              isDim3(Construct->getType());
  if (!IsPlain)
    return S;
  for (const Stmt *Child : S->children())
    if (const Stmt *Effect = findEffect(Child, Sources, Depth))
      return Effect;
  return nullptr;
}

const Stmt *findSideEffect(const Stmt *S, const ASTContext &Context) {
  return findEffect(S, Context.getSourceManager(), 0);
}

} // namespace launchfix
