// Unary and binary operators, and the assignments that are made of them.

#include "IR/AnyOrder.h"
#include "Lower/Lowering.h"

using namespace clang;

namespace launchfix {

static Node negated(Node Condition) {
  return compose(Op::Not, Type::boolean(), std::move(Condition));
}

/// Whether N sets a variable, if only a temporary.
static bool stores(const Node &N) {
  return N.Is == Op::Store || llvm::any_of(N.Kids, stores);
}

/// `Target = Change(Target)`, with Target evaluated once. Steps may compute the
/// operand of Change.
Node FunctionLowering::update(const Expr *Target, bool YieldsOldValue,
                              llvm::function_ref<Node(Node)> Change,
                              std::vector<Node> Steps) {
  Type Ty = Outer.typeOf(Target->getType());
  Node Address = expression(Target);
  // Only since C++17 does the operand run first.
  const bool IsUnordered =
      !Steps.empty() && isDeviceCode() && Address.Is != Op::Local;
  if (IsUnordered || Target->HasSideEffects(Context) ||
      (isDeviceCode() && stores(Address)))
    Address = keep(Steps, std::move(Address));
  if (IsUnordered)
    freeOrder(Steps);
  Node Old = placed(Node::load(Address, Ty), Target);
  int64_t IsVolatile = Old.Number = Target->getType().isVolatileQualified();
  if (YieldsOldValue)
    Old = keep(Steps, std::move(Old));
  Node Store = Node::store(std::move(Address), Node::convert(Change(Old), Ty));
  Store.Number = IsVolatile;
  if (Steps.empty())
    return Store;
  Steps.push_back(placed(std::move(Store), Target));
  if (YieldsOldValue)
    Steps.push_back(std::move(Old));
  return Node::block(std::move(Steps));
}

Node FunctionLowering::unary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  Type Ty = Outer.typeOf(E->getType());
  if (E->isIncrementDecrementOp())
    return update(Operand, E->isPostfix(), [&](Node Old) {
      const Type Int = Type::integer(4, true);
      // A narrow type is promoted, and wraps on the way back.
      if (Ty.isInteger() && Ty.Size < Int.Size)
        Old = Node::convert(std::move(Old), Int);
      Node One = Node::constant(1, Ty.isPointer() ? Int : Old.Ty);
      return arithmetic(E->isIncrementOp() ? BO_Add : BO_Sub, std::move(Old),
                        Operand->getType(), std::move(One), Context.IntTy);
    });
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return expression(Operand);
  case UO_Minus:
    return Node::binary(Op::Subtract, Node::constant(0, Ty),
                        expression(Operand));
  case UO_Not:
    return Node::binary(Op::Subtract, Node::constant(-1, Ty),
                        expression(Operand));
  case UO_LNot:
    return negated(condition(Operand));
  default:
    return unrecognised(E);
  }
}

Node FunctionLowering::arithmetic(BinaryOperatorKind Operator, Node Left,
                                  QualType LeftType, Node Right,
                                  QualType RightType) {
  if (Context.getLangOpts().OpenCL && LeftType->isVectorType()) {
    const Type Ty = Left.Ty;
    return Node::make(Op::Compute, Ty, {std::move(Left), std::move(Right)}, 0,
                      BinaryOperator::getOpcodeStr(Operator));
  }
  bool IsAdditive = BinaryOperator::isAdditiveOp(Operator);
  if (IsAdditive && RightType->isPointerType() && !LeftType->isPointerType())
    return arithmetic(Operator, std::move(Right), RightType, std::move(Left),
                      LeftType);
  if (IsAdditive && LeftType->isPointerType() && !RightType->isPointerType()) {
    int64_t Size = Outer.typeOf(LeftType->getPointeeType()).Size;
    if (Size == 0)
      return unknown("arithmetic on a pointer of unknown size", Type::pointer(),
                     {std::move(Left), std::move(Right)});
    Node Address =
        compose(Op::Offset, Type::pointer(), std::move(Left), std::move(Right));
    Address.Number = Operator == BO_Add ? Size : -Size;
    return Address;
  }

  // In OpenCL C, the count of a shift wraps at the width of the value.
  if (Context.getLangOpts().OpenCL && BinaryOperator::isShiftOp(Operator)) {
    const Type Ty = Right.Ty;
    const int64_t Mask = std::max<int64_t>(Left.Ty.Size, 4) * 8 - 1;
    Right =
        Right.Is == Op::Constant
            ? Node::constant(Right.Number & Mask, Ty)
            : Node::make(Op::Compute, Ty,
                         {std::move(Right), Node::constant(Mask, Ty)}, 0, "&");
  }
  auto Both = [&](Op Is) {
    return Node::binary(Is, std::move(Left), std::move(Right));
  };
  if (Operator == BO_GT || Operator == BO_LE)
    std::swap(Left, Right);
  switch (IsAdditive && LeftType->isPointerType() ? BO_Comma : Operator) {
  case BO_Add:
    return Both(Op::Add);
  case BO_Sub:
    return Both(Op::Subtract);
  case BO_Mul:
    return Both(Op::Multiply);
  case BO_Div:
    return Both(Op::Divide);
  case BO_Rem:
    return Both(Op::Remainder);
  case BO_Shl:
    return Both(Op::ShiftLeft);
  case BO_Shr:
    return Both(Op::ShiftRight);
  case BO_LT:
  case BO_GT:
    return Both(Op::Less);
  case BO_LE:
  case BO_GE:
    return negated(Both(Op::Less));
  case BO_EQ:
    return Both(Op::Equal);
  case BO_NE:
    return negated(Both(Op::Equal));
  case BO_LAnd:
    return Both(Op::And);
  case BO_LOr:
    return Both(Op::Or);
  default: {
    Node Other = Both(Op::Compute);
    Other.Text = intern(BinaryOperator::getOpcodeStr(Operator));
    if (Other.Ty.isPointer()) {
      Other.Ty = Type::integer(8, true);
      Other.Number = Outer.typeOf(LeftType->getPointeeType()).Size;
    }
    return Other;
  }
  }
}

Node FunctionLowering::binary(const BinaryOperator *E) {
  const Expr *Left = E->getLHS(), *Right = E->getRHS();
  if (E->isPtrMemOp() || E->getOpcode() == BO_Cmp)
    return unrecognised(E);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    QualType Wide = Compound->getComputationLHSType();
    Node Operand = expression(Right);
    std::vector<Node> Steps;
    // The right side runs first, and either side may change the other.
    const auto *Name = dyn_cast<DeclRefExpr>(Left->IgnoreParens());
    auto Own = Variables.find(Name ? Name->getDecl() : nullptr);
    if (Left->HasSideEffects(Context) ||
        Right->HasSideEffects(
            Context, /*IncludePossibleEffects=*/Own == Variables.end() ||
                         Result.Variables[Own->second].Escapes))
      Operand = keep(Steps, std::move(Operand));
    return update(
        Left, false,
        [&](Node Old) {
          return arithmetic(
              BinaryOperator::getOpForCompoundAssignment(E->getOpcode()),
              Node::convert(std::move(Old), Outer.typeOf(Wide)), Wide,
              std::move(Operand), Right->getType());
        },
        std::move(Steps));
  }
  auto Operand = [&](const Expr *Side) {
    if (E->isCommaOp() && (Side == Left || E == Discarded))
      return statement(Side);
    return E->isLogicalOp() ? condition(Side) : expression(Side);
  };
  Node First = Operand(Left), Second = Operand(Right);
  if (E->isCommaOp()) {
    Type Ty = Second.Ty;
    return compose(Op::Block, Ty, std::move(First), std::move(Second));
  }
  if (E->getOpcode() != BO_Assign)
    return arithmetic(E->getOpcode(), std::move(First), Left->getType(),
                      std::move(Second), Right->getType());
  Node Store = Node::store(std::move(First), std::move(Second));
  Store.Number = Left->getType().isVolatileQualified();
  return Store;
}

} // namespace launchfix
