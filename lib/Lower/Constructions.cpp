#include "Lower/Constructions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchfix {

static std::string nameOf(const CXXConstructorDecl *D) {
  return D->getQualifiedNameAsString() +
         D->getType().getCanonicalType().getAsString();
}

static const FieldDecl *fieldIn(const Stmt *S) {
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
}

namespace {

class ConstructionFinder {
public:
  ConstructionFinder(ASTContext &Context, const Survey &Code)
      : Context(Context), Code(Code) {}

  Constructions run() {
    for (const FunctionDecl *D : Code.Functions)
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
        readConstructor(Constructor);
      else
        noteChanges(D->getBody());
    for (const VarDecl *D : Code.Globals)
      readGlobal(D);
    for (auto &[Field, Stored] : Candidates)
      if (!Changed.contains(Field) && !Changed.contains(Field->getParent()))
        Found.Stored.push_back(std::move(Stored));
    return std::move(Found);
  }

private:
  /// The members that are used other than to be read, and the classes whose
  /// objects are assigned to.
  void noteChanges(const Stmt *S) {
    if (!S)
      return;
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
        Cast && Cast->getCastKind() == CK_LValueToRValue &&
        fieldIn(Cast->getSubExpr()->IgnoreParens()))
      S = Cast->getSubExpr()->IgnoreParens();
    else if (const FieldDecl *Field = fieldIn(S))
      Changed.insert(Field);
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
        Call && Call->getOperator() == OO_Equal)
      Changed.insert(Call->getArg(0)->getType()->getAsRecordDecl());
    for (const Stmt *Kid : S->children())
      noteChanges(Kid);
  }

  /// Whether Value is an argument, which is then noted as stored in Field.
  bool noteStore(const CXXConstructorDecl *D, const FieldDecl *Field,
                 const Expr *Value) {
    const auto *Name = dyn_cast<DeclRefExpr>(Value->IgnoreParenImpCasts());
    const auto *Given = Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
    if (!Field || !Given || Code.Written.contains(Given) ||
        !Field->getType()->isIntegerType() || Field->isBitField() ||
        Field->getParent() != D->getParent())
      return false;
    Candidates.push_back({Field,
                          {nameOf(D), Given->getFunctionScopeIndex(),
                           int64_t(Context.getFieldOffset(Field) / 8)}});
    return true;
  }

  void readConstructor(const CXXConstructorDecl *D) {
    const auto *Body = dyn_cast_or_null<CompoundStmt>(D->getBody());
    if (!Body || D->isInvalidDecl() || D->getParent()->isInvalidDecl())
      return;
    for (const CXXCtorInitializer *Each : D->inits())
      noteStore(D, Each->getMember(), Each->getInit());
    for (const Stmt *S : Body->body())
      if (const auto *Store = dyn_cast<BinaryOperator>(S);
          !Store || Store->getOpcode() != BO_Assign ||
          !noteStore(D, fieldIn(Store->getLHS()), Store->getRHS()))
        noteChanges(S);
  }

  void readGlobal(const VarDecl *D) {
    if (!D->getInit() || D->isInvalidDecl() || D->isTemplated())
      return;
    const auto *Call =
        dyn_cast<CXXConstructExpr>(D->getInit()
                                       ->IgnoreUnlessSpelledInSource()
                                       ->IgnoreCasts()
                                       ->IgnoreImplicit());
    if (!Call)
      return;
    const CXXRecordDecl *Class = Call->getConstructor()->getParent();
    if (Changed.contains(Class) ||
        llvm::any_of(Class->fields(), [&](const FieldDecl *Field) {
          return Field->getType()->isIntegerType() && Changed.contains(Field);
        }))
      return;
    for (auto [Index, Argument] : llvm::enumerate(Call->arguments()))
      if (Expr::EvalResult Known; !Argument->isValueDependent() &&
                                  Argument->EvaluateAsInt(Known, Context))
        Found.Given.push_back(
            {D->getQualifiedNameAsString(), nameOf(Call->getConstructor()),
             unsigned(Index),
             Known.Val.getInt().extOrTrunc(64).getSExtValue()});
  }

  ASTContext &Context;
  const Survey &Code;
  llvm::DenseSet<const Decl *> Changed;
  std::vector<std::pair<const FieldDecl *, Constructions::StoredArgument>>
      Candidates;
  Constructions Found;
};

} // namespace

Constructions findConstructions(ASTContext &Context, const Survey &Code) {
  return ConstructionFinder(Context, Code).run();
}

} // namespace launchfix
