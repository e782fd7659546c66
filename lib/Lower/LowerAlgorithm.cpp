// Library functions that only move values about. Each becomes the loads and
// stores that it is defined to do, so no later step has to know of it.

#include "IR/AnyOrder.h"
#include "Lower/Lowering.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace launchfix {

static constexpr Type Byte = Type::integer(1, false);
static constexpr Type SizeType = Type::integer(8, false);

Node FunctionLowering::keep(std::vector<Node> &Steps, Node Value) {
  Type Ty = Value.Ty;
  Node Holder = temporary(Ty);
  Steps.push_back(Node::store(Holder, std::move(Value)));
  return Node::load(std::move(Holder), Ty);
}

/// memcpy or memset. A size that is the same in every build makes it one store,
/// and any other a loop over the bytes.
Node FunctionLowering::copyBytes(const CallExpr *E, bool IsCopy) {
  Node Target = Node::reinterpret(expression(E->getArg(0)));
  Node From = expression(E->getArg(1)), Count = expression(E->getArg(2));
  auto Content = [&](Node Source, Type Ty) {
    return IsCopy ? Node::load(std::move(Source), Ty)
                  : Node::make(Op::Compute, Ty, {Source}, 0, "memset");
  };
  Expr::EvalResult Size;
  bool IsFixed = E->getArg(2)->EvaluateAsInt(Size, Context) &&
                 Size.Val.getInt() != 0 &&
                 Size.Val.getInt().getActiveBits() <= 24;
  forEachNode(Count, [&](const Node &N) {
    IsFixed &= isOperator(N.Is) ||
               llvm::is_contained({Op::Constant, Op::Named, Op::Choose}, N.Is);
  });
  if (IsFixed)
    return Node::store(
        std::move(Target),
        Content(std::move(From),
                {Type::Record, false, Size.Val.getInt().getZExtValue()}));

  std::vector<Node> Steps;
  for (Node *Operand : {&Target, &From, &Count})
    *Operand = keep(Steps, std::move(*Operand));
  freeOrder(Steps);
  Node Done = keep(Steps, Node::constant(0, SizeType));
  auto At = [&](Node Base) {
    return Node::make(Op::Offset, Type::pointer(), {std::move(Base), Done}, 1);
  };
  Node Body = Node::store(
      At(Target), Content(IsCopy ? At(Node::reinterpret(From)) : From, Byte));
  Node Next = Node::store(
      Done[0], Node::binary(Op::Add, Done, Node::constant(1, SizeType)));
  Steps.push_back(Node::make(Op::Loop, {},
                             {Node::block({}),
                              Node::binary(Op::Less, Done, std::move(Count)),
                              std::move(Body), std::move(Next)}));
  Steps.push_back(std::move(Target));
  return Node::block(std::move(Steps));
}

Node FunctionLowering::swap(const Expr *First, const Expr *Second) {
  Type Ty = Outer.typeOf(First->getType());
  std::vector<Node> Steps;
  Node A = keep(Steps, expression(First)), B = keep(Steps, expression(Second));
  freeOrder(Steps);
  Node Old = keep(Steps, Node::load(A, Ty));
  Steps.push_back(Node::store(std::move(A), Node::load(B, Ty)));
  Steps.push_back(Node::store(std::move(B), std::move(Old)));
  return Node::block(std::move(Steps));
}

/// `std::min({a, b, c})`
std::optional<Node> FunctionLowering::extremum(const CallExpr *E, Role Is) {
  const auto *Braces =
      dyn_cast<CXXStdInitializerListExpr>(E->getArg(0)->IgnoreImplicit());
  const auto *List =
      Braces ? dyn_cast<InitListExpr>(Braces->getSubExpr()->IgnoreImplicit())
             : nullptr;
  if (!List || !E->getType()->isBuiltinType())
    return std::nullopt;
  std::optional<Node> Best;
  for (const Expr *Each : List->inits())
    Best = Best ? Node::make(Op::Library, Outer.typeOf(E->getType()),
                             {std::move(*Best), expression(Each)}, int64_t(Is),
                             E->getDirectCallee()->getQualifiedNameAsString())
                : expression(Each);
  return Best;
}

/// The reference that std::min, max or clamp returns.
Node FunctionLowering::chosenAddress(const CallExpr *E, Role Is) {
  Type Ty = Outer.typeOf(E->getType());
  std::vector<Node> Steps, Given;
  for (const Expr *Each : E->arguments())
    Given.push_back(keep(Steps, expression(Each)));
  freeOrder(Steps);
  auto IfLess = [&](unsigned Left, unsigned Right, Node Then, Node Else) {
    Node IsLess = Node::binary(Op::Less, Node::load(Given[Left], Ty),
                               Node::load(Given[Right], Ty));
    return Node::make(Op::Choose, Type::pointer(),
                      {std::move(IsLess), std::move(Then), std::move(Else)});
  };
  if (Is == Role::Minimum)
    Steps.push_back(IfLess(1, 0, Given[1], Given[0]));
  else
    Steps.push_back(IfLess(
        0, 1, Given[1],
        Is == Role::Maximum ? Given[0] : IfLess(2, 0, Given[2], Given[0])));
  return Node::block(std::move(Steps));
}

/// `a[i]` and `a.size()` of a std::array.
std::optional<Node> FunctionLowering::element(const CallExpr *E) {
  const auto *Method = llvm::cast<CXXMethodDecl>(E->getDirectCallee());
  const auto *Array =
      dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent());
  if (!Array || Array->getName() != "array" ||
      (!isDeviceCode() && !takesArrayElement(Method)))
    return std::nullopt;
  const TemplateArgumentList &Shape = Array->getTemplateArgs();
  std::vector<Node> Operands = arguments(E);
  if (Method->getOverloadedOperator() == OO_Subscript)
    return Node::make(Op::Offset, Type::pointer(), std::move(Operands),
                      Outer.typeOf(Shape[0].getAsType()).Size);
  if (!Method->getIdentifier() || Method->getName() != "size")
    return std::nullopt;
  Operands.push_back(
      Node::constant(Shape[1].getAsIntegral().getExtValue(), SizeType));
  return Node::block(std::move(Operands));
}

std::optional<Node> FunctionLowering::algorithm(const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  if (!isStandard(Callee) || !isInLibraryScope(Callee))
    return std::nullopt;
  if (isa<CXXMethodDecl>(Callee))
    return element(E);
  llvm::StringRef Name = Callee->getIdentifier() ? Callee->getName() : "";
  Name.consume_front("__builtin_");
  const unsigned Count = E->getNumArgs();
  if ((Name == "min" || Name == "max") && Count == 1)
    return extremum(E, roleOf(Name));
  if ((Name == "move" || Name == "forward") && Count == 1 && E->isGLValue())
    return expression(E->getArg(0));
  // On the host, the rest need not be followed.
  if (!isDeviceCode())
    return std::nullopt;
  if ((Name == "memcpy" || Name == "memset") && Count == 3)
    return copyBytes(E, Name == "memcpy");
  if (Count != 2)
    return std::nullopt;
  QualType Last = E->getArg(1)->getType();
  if (Name == "swap" && E->getArg(1)->isLValue() &&
      (isPlain(Last) || (Last->isPointerType() && !Last.isVolatileQualified())))
    return swap(E->getArg(0), E->getArg(1));
  if (llvm::is_contained({"__stwb", "__stcg", "__stcs"}, Name) &&
      E->getArg(1)->isPRValue())
    return Node::store(expression(E->getArg(0)), expression(E->getArg(1)));
  return std::nullopt;
}

} // namespace launchfix
