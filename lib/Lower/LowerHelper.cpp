// Calls to launchfix.cuh. What they mean is known, so they are not followed.

#include "Lower/IdentifyFunction.h"
#include "Lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchfix {

bool isInHelper(const Decl *D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *Scope = D ? D->getDeclContext() : nullptr; Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Namespace;
  return Outermost && Outermost->getName() == "launchfix";
}

/// E without the conversions to the helper's own types, and their copies.
static const Expr *beforeConversions(const Expr *E) {
  while (isInHelper(E->getType()->getAsCXXRecordDecl())) {
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      E = Default->getExpr();
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
             Construct && Construct->getNumArgs() == 1)
      E = Construct->getArg(0);
    else if (E != E->IgnoreImplicit())
      E = E->IgnoreImplicit();
    else
      break;
  }
  return E;
}

static bool isZero(const Expr *E) {
  const auto *Number = dyn_cast<IntegerLiteral>(E->IgnoreImpCasts());
  return Number && Number->getValue() == 0;
}

const Expr *testedQuotient(const Expr *E, const ASTContext &Context) {
  const auto *Choice = dyn_cast<ConditionalOperator>(E);
  if (!Choice)
    return nullptr;
  const auto *Quotient = dyn_cast<BinaryOperator>(Choice->getTrueExpr());
  if (!Quotient || !isZero(Choice->getFalseExpr()) ||
      (Quotient->getOpcode() != BO_Div && Quotient->getOpcode() != BO_Rem))
    return nullptr;
  const Expr *Test = Choice->getCond()->IgnoreParenImpCasts();
  if (const auto *Above = dyn_cast<BinaryOperator>(Test);
      Above && Above->getOpcode() == BO_GT && isZero(Above->getRHS()))
    Test = Above->getLHS()->IgnoreParenImpCasts();
  llvm::FoldingSetNodeID Tested, Divisor;
  Test->Profile(Tested, Context, true);
  Quotient->getRHS()->IgnoreParenImpCasts()->Profile(Divisor, Context, true);
  return Tested == Divisor ? Quotient : nullptr;
}

Node FunctionLowering::helperArgument(const Expr *E) {
  E = beforeConversions(E);
  const Expr *Named = E->IgnoreParenCasts();
  // launchfix::overload<...>::of(kernel) is that kernel.
  if (const auto *Pick = dyn_cast<CallExpr>(Named);
      Pick && isInHelper(Pick->getDirectCallee()) &&
      Pick->getType()->isFunctionPointerType())
    Named = Pick->getArg(0)->IgnoreParenCasts();
  if (const auto *Address = dyn_cast<UnaryOperator>(Named);
      Address && Address->getOpcode() == UO_AddrOf)
    Named = Address->getSubExpr()->IgnoreParens();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Named))
    if (const auto *Kernel = dyn_cast<FunctionDecl>(Name->getDecl()))
      return Node::make(Op::Global, Type::pointer(), {}, 0,
                        Outer.require(Kernel));
  // An old shape is the user's own text, and no count that a fix wrote.
  llvm::SaveAndRestore Inside(IsInHelperCall, !isDim3(E->getType()));
  return E->isGLValue() ? read(E) : expression(E);
}

Node FunctionLowering::helperCall(const CallExpr *E) {
  // grid_ and block_ are other names for grid and block.
  const std::string Name = E->getDirectCallee()->getNameAsString();
  Node Call = Node::make(Op::Helper, Outer.typeOf(E->getType()), {}, 0,
                         llvm::StringRef(Name).rtrim('_'));
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E))
    Call.Kids.push_back(helperArgument(Method->getImplicitObjectArgument()));
  for (const Expr *Argument : E->arguments())
    Call.Kids.push_back(helperArgument(Argument));
  if (Call.Text != "larger" && Call.Text != "smaller")
    return Call;
  for (Node &Count : Call.Kids)
    Count = Node::convert(std::move(Count), Call.Ty);
  return libraryCall(E->getDirectCallee(),
                     Call.Text == "larger" ? Role::Maximum : Role::Minimum,
                     Call.Ty, std::move(Call.Kids));
}

} // namespace launchfix
