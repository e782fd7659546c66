#include "Lower/UnorderedOperands.h"
#include "Lower/Lowering.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchfix {
namespace {

/// A place is a local whose address never escapes, or null for all else.
struct Footprint {
  llvm::SmallPtrSet<const VarDecl *, 4> Used, Written;

  bool dependsOn(const Footprint &Other) const {
    return llvm::any_of(Other.Written, [&](const VarDecl *Place) {
      return Used.contains(Place);
    });
  }
  bool writesLocal() const {
    return Written.size() > size_t(Written.contains(nullptr));
  }
};

class Finder {
public:
  Finder(const ASTContext &Context, const Survey &Code)
      : Context(Context), Code(Code) {}

  /// Adds what S uses and writes to Whole.
  void visit(const Stmt *S, Footprint &Whole) {
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S);
    if (Launch)
      Chevrons.insert(Launch->getConfig());
    // What a launch itself is given is ordered by whoever rewrites it.
    const bool IsOfLaunch = Launch || Chevrons.contains(S);
    if (!IsOfLaunch && !callsHelper(S))
      addOwn(S, Whole);
    const llvm::SmallVector<const Expr *> Operands = unorderedIn(S);
    std::vector<Footprint> Each(Operands.size());
    for (auto [Operand, Own] : llvm::zip(Operands, Each))
      visit(Operand, Own);
    for (const Stmt *Child : S->children())
      if (!llvm::is_contained(Operands, Child) && !isa<LambdaExpr>(S))
        visit(Child, Whole);
    for (size_t At = 0; At < Each.size(); ++At) {
      const Footprint &Own = Each[At];
      if ((!IsOfLaunch || Own.writesLocal()) &&
          llvm::any_of(Each, [&](const Footprint &Other) {
            return &Other != &Own && Own.dependsOn(Other);
          }))
        Found.insert(valueOf(Operands[At]));
      Whole.Used.insert_range(Own.Used);
      Whole.Written.insert_range(Own.Written);
    }
  }

  llvm::DenseSet<const Expr *> Found;

private:
  static bool callsHelper(const Stmt *S) {
    // What it gives is copied into the launch's dim3.
    if (const auto *Copy = dyn_cast<CXXConstructExpr>(S))
      return isDim3(Copy->getType()) && Copy->getNumArgs() == 1 &&
             callsHelper(Copy->getArg(0)->IgnoreImplicit());
    const auto *Call = dyn_cast<CallExpr>(S);
    return Call && Call->getDirectCallee() &&
           isInHelper(Call->getDirectCallee());
  }

  /// Of a method, only the object is computed.
  static const Expr *valueOf(const Expr *Operand) {
    const auto *Member = dyn_cast<MemberExpr>(Operand->IgnoreParenImpCasts());
    return Member && isa<CXXMethodDecl>(Member->getMemberDecl())
               ? Member->getBase()
               : Operand;
  }

  /// Only C++17 orders the sides of an assignment, and a call's target.
  llvm::SmallVector<const Expr *> unorderedIn(const Stmt *S) const {
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && !Binary->isLogicalOp() && !Binary->isCommaOp() &&
        !(Binary->isAssignmentOp() && placeOf(Binary->getLHS())))
      return {Binary->getLHS(), Binary->getRHS()};
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
      return {Element->getLHS(), Element->getRHS()};
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S);
        Construct && !Construct->isListInitialization())
      return llvm::to_vector_of<const Expr *>(Construct->arguments());
    llvm::SmallVector<const Expr *> Operands;
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && !callsHelper(S)) {
      Operands.push_back(Call->getCallee());
      llvm::append_range(Operands, Call->arguments());
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      llvm::append_range(Operands, Lambda->capture_inits());
      llvm::erase(Operands, nullptr);
    }
    return Operands;
  }

  const VarDecl *placeOf(const Expr *E) const {
    E = E->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E);
        Member && !Member->isArrow())
      return placeOf(Member->getBase());
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    const auto *D = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return D && D->hasLocalStorage() &&
                   (D->getType()->isScalarType() || isDim3(D->getType())) &&
                   !Code.Escaping.contains(D->getCanonicalDecl())
               ? D
               : nullptr;
  }

  static const Expr *targetOf(const Stmt *S) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      return Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
    const auto *Call = dyn_cast<CXXOperatorCallExpr>(S);
    return Call && Call->isAssignmentOp() ? Call->getArg(0) : nullptr;
  }

  void addOwn(const Stmt *S, Footprint &Whole) const {
    if (const Expr *Target = targetOf(S)) {
      Whole.Written.insert(placeOf(Target));
      // As in `(c ? a : b) = 1`.
      if (isa<AbstractConditionalOperator, BinaryOperator>(
              Target->IgnoreParens())) {
        Footprint Named;
        Finder(Context, Code).visit(Target, Named);
        Whole.Written.insert_range(Named.Used);
      }
    }
    if (isa<CallExpr, CXXConstructExpr, CXXDefaultArgExpr>(S)) {
      Whole.Used.insert(nullptr);
      if (!Whole.Written.contains(nullptr) &&
          freedomOf(S, Context).hasSideEffects())
        Whole.Written.insert(nullptr);
    } else if (const auto *E = dyn_cast<Expr>(S);
               isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, UnaryOperator>(
                   S) &&
               E->isLValue() && !E->getType()->isFunctionType()) {
      const auto *Name = dyn_cast<DeclRefExpr>(E);
      if (!Name || !Name->getDecl()->getType().isConstQualified())
        Whole.Used.insert(placeOf(E));
    }
  }

  const ASTContext &Context;
  const Survey &Code;
  llvm::DenseSet<const Stmt *> Chevrons;
};

} // namespace

llvm::DenseSet<const Expr *> findUnorderedOperands(const FunctionDecl *Host,
                                                   const Survey &Code) {
  Finder Search(Host->getASTContext(), Code);
  Footprint Whole;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Host))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      Search.visit(Member->getInit(), Whole);
  Search.visit(Host->getBody(), Whole);
  return std::move(Search.Found);
}

} // namespace launchfix
