#include "Lower/SureReads.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchfix {
namespace {

/// The variable of which E is all or a part, if it is one.
const Expr *wholeOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && !Member->isArrow())
    return wholeOf(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
      Element &&
      Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
    return wholeOf(Element->getBase());
  return E;
}

struct ReadFinder : ConstDynamicRecursiveASTVisitor {
  ReadFinder() { ShouldVisitTemplateInstantiations = true; }

  /// nvcc does not look into the body of a template that has no instance.
  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    return (Function && Function->isDependentContext() &&
            !Function->getParentFunctionOrMethod()) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitBinaryOperator(const BinaryOperator *E) override {
    if (E->getOpcode() == BO_Assign)
      Targets.insert(wholeOf(E->getLHS()));
    return true;
  }

  /// `n++;` and `n += 2;` read n only for its own sake.
  bool VisitStmt(const Stmt *S) override {
    if (isa<Expr, DeclStmt, ReturnStmt>(S))
      return true;
    for (const Stmt *Child : S->children()) {
      if (const auto *Step = dyn_cast_or_null<UnaryOperator>(Child);
          Step && Step->isIncrementDecrementOp())
        Targets.insert(wholeOf(Step->getSubExpr()));
      if (const auto *Sum = dyn_cast_or_null<CompoundAssignOperator>(Child))
        Targets.insert(wholeOf(Sum->getLHS()));
    }
    return true;
  }
  bool VisitCXXOperatorCallExpr(const CXXOperatorCallExpr *E) override {
    if (E->getOperator() == OO_Equal)
      Targets.insert(wholeOf(E->getArg(0)));
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    const ValueDecl *D = E->getDecl();
    if (E->isNonOdrUse() != NOUR_Unevaluated &&
        (!Targets.contains(E) || D->getType()->isReferenceType()))
      Reads[D->getLocation()].push_back(E->getLocation());
    return true;
  }

  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *E) override {
    for (const NamedDecl *D : E->decls())
      Reads[D->getLocation()].push_back(E->getNameLoc());
    return true;
  }

  llvm::DenseSet<const Expr *> Targets;
  llvm::DenseMap<SourceLocation, std::vector<SourceLocation>> Reads;
};

} // namespace

SureReads::SureReads(const ASTContext &Context, Spans &Places,
                     const Gaps &Unseen)
    : Places(Places), Unseen(Unseen) {
  ReadFinder Finder;
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (Places.isUserCode(D->getLocation()))
      Finder.TraverseDecl(D);
  Reads = std::move(Finder.Reads);
}

std::vector<Span> SureReads::of(const Decl *D) const {
  std::vector<Span> Words;
  for (SourceLocation Read : Reads.lookup(D->getLocation())) {
    const Span Word = Places.spelled(Read), Call = Places.expanded(Read);
    if (Word && (Read.isFileID() || (Call.contains(Word) &&
                                     !Unseen.hasUncertainMacro(
                                         {Call.File, Call.Begin, Word.Begin}))))
      Words.push_back(Word);
  }
  return Words;
}

} // namespace launchfix
