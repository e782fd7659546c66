#include "Lower/EarlyArguments.h"
#include "Lower/IdentifyFunction.h"
#include "Lower/Lowering.h"
#include "Lower/SideEffects.h"

using namespace clang;

namespace launchfix {

static bool onlyWrites(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    return Binary->isAssignmentOp();
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  return Unary && Unary->isIncrementDecrementOp();
}

/// Whether S may throw, or end the program.
static bool mayStop(const Stmt *S, const ASTContext &Context) {
  if (!S)
    return false;
  const auto *Call = dyn_cast<CallExpr>(S);
  const bool IsHelper =
      Call && Call->getDirectCallee() && isInHelper(Call->getDirectCallee());
  return (!IsHelper && !onlyWrites(S) &&
          ownFreedomOf(S, Context) >= Freedom::Check) ||
         llvm::any_of(partsOf(S),
                      [&](const Stmt *Part) { return mayStop(Part, Context); });
}

namespace {

class Order {
public:
  Order(llvm::ArrayRef<const Expr *> Chevrons, const ASTContext &Context)
      : Context(Context) {
    for (const Expr *Each : Chevrons) {
      Stops |= mayStop(Each, Context);
      addEarly(Each);
    }
  }

  /// Whether S, which has no side effect, could fail where the chevrons would
  /// have done something first.
  bool mayFailFirst(const Stmt *S) const {
    if (!S || (isa<Expr>(S) && llvm::is_contained(Early, profileOf(S))))
      return false;
    return ownFreedomOf(S, Context) >= Freedom::Check ||
           (Stops && mayTrap(S)) ||
           llvm::any_of(partsOf(S),
                        [&](const Stmt *Part) { return mayFailFirst(Part); });
  }

private:
  llvm::FoldingSetNodeID profileOf(const Stmt *S) const {
    llvm::FoldingSetNodeID Id;
    S->Profile(Id, Context, /*Canonical=*/false);
    return Id;
  }

  /// Adds S, and those of its parts that nothing is sure to run before.
  void addEarly(const Stmt *S) {
    Early.push_back(profileOf(S));
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Construct = dyn_cast<CXXConstructExpr>(S);
    if (Binary && !Binary->isAssignmentOp()) {
      addEarly(Binary->getLHS());
      if (!Binary->isLogicalOp() && !Binary->isCommaOp() &&
          !Binary->isShiftOp())
        addEarly(Binary->getRHS());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
      addEarly(Choice->getCond());
    } else if (Construct ? !Construct->isListInitialization()
               : Call    ? !isa<CXXOperatorCallExpr>(Call) &&
                               !mayStop(Call->getCallee(), Context)
                         : isa<CastExpr, ParenExpr, UnaryOperator, MemberExpr,
                               FullExpr, MaterializeTemporaryExpr>(S)) {
      for (const Stmt *Part : S->children())
        addEarly(Part);
    }
  }

  bool isAtLeast(const Expr *E, int Least) const {
    Expr::EvalResult Known;
    return E->EvaluateAsInt(Known, Context) && Known.Val.getInt() >= Least;
  }

  /// Whether S itself is undefined for some operands.
  bool mayTrap(const Stmt *S) const {
    if (const auto *Member = dyn_cast<MemberExpr>(S))
      return Member->isArrow() &&
             !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts());
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return Unary->getOpcode() == UO_Deref;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
      return !Element->getBase()
                  ->IgnoreParenImpCasts()
                  ->getType()
                  ->isConstantArrayType() ||
             !isAtLeast(Element->getIdx(), 0);
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      return Binary->isPtrMemOp() ||
             (llvm::is_contained({BO_Div, BO_Rem}, Binary->getOpcode()) &&
              Binary->getType()->isIntegerType() &&
              !isAtLeast(Binary->getRHS(), 1));
    const auto *Call = dyn_cast<CallExpr>(S);
    if (!Call)
      return false;
    if (takesArrayElement(Call->getDirectCallee()))
      return !isAtLeast(Call->getArg(Call->getNumArgs() - 1), 0);
    switch (identify(Call)) {
    case Role::Unknown:
      return !Call->getDirectCallee() ||
             mayFailFirst(Call->getDirectCallee()->getBody());
    case Role::Observer:
      // An element may be missing, but a size is always there.
      return Call->getNumArgs() > 0 || Call->isGLValue();
    default:
      return llvm::any_of(Call->arguments(), [](const Expr *Each) {
        return Each->getType()->isPointerType();
      });
    }
  }

  const ASTContext &Context;
  bool Stops = false;
  /// What the launch itself may compute before anything else.
  std::vector<llvm::FoldingSetNodeID> Early;
};

} // namespace

bool followsChevrons(const Expr *Passed, llvm::ArrayRef<const Expr *> Chevrons,
                     const ASTContext &Context) {
  Freedom::Kind Most = Freedom::Drop;
  for (const Expr *Each : Chevrons)
    Most = std::max(Most, freedomOf(Each, Context).Is);
  if (freedomOf(Passed, Context).hasSideEffects())
    return Most >= Freedom::Repeat;
  return Most >= Freedom::Check &&
         Order(Chevrons, Context).mayFailFirst(Passed);
}

} // namespace launchfix
