// Expressions other than constants, operators, calls and the making of objects.

#include "IR/Elision.h"
#include "Lower/ArrayBounds.h"
#include "Lower/LostDeclarations.h"
#include "Lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace launchfix {

Node FunctionLowering::expression(const Expr *E) {
  if (isAssertion(E))
    return assertion(E);
  std::vector<Node> Steps;
  runBounds(boundsIn(E), Steps);
  Node Value = placed(bareExpression(E), E);
  if (!Context.getLangOpts().CPlusPlus)
    Value = placed(asInC(std::move(Value), E), E);
  Value = placed(nameAfterMacro(std::move(Value), E), E);
  if (Unordered.contains(E) ||
      (!isDeviceCode() && !Borrowing && mayYieldLostValue(Outer, E, Source)))
    Value = placed(withUnsureWrites(std::move(Value), E->isPRValue()), E);
  if (Steps.empty())
    return Value;
  Steps.push_back(std::move(Value));
  return placed(Node::block(std::move(Steps)), E);
}

Node FunctionLowering::asInC(Node Value, const Expr *E) {
  const Type Ty = Outer.typeOf(E->getType());
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  if (E->containsErrors() || (!Binary && !Unary))
    return Value;
  if (Binary ? Binary->isAssignmentOp()
             : Unary->isIncrementDecrementOp() && Unary->isPrefix())
    return E == Discarded ? Value : Node::load(std::move(Value), Ty);
  return Value.Ty.Is == Type::Bool && Ty.isInteger()
             ? Node::convert(std::move(Value), Ty)
             : Value;
}

Node FunctionLowering::condition(const Expr *E) {
  Node Value = expression(E);
  if (Context.getLangOpts().CPlusPlus || Value.Ty.Is == Type::Bool)
    return Value;
  if (Value.Is == Op::Convert && Value[0].Ty.Is == Type::Bool)
    return Value[0];
  return Node::convert(std::move(Value), Type::boolean());
}

const Expr *wrapped(const Expr *E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(E))
    return Paren->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Substituted->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    if (isInHelper(E->getType()->getAsCXXRecordDecl()))
      return Bound->getSubExpr();
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    if (llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                            CK_UserDefinedConversion, CK_ArrayToPointerDecay,
                            CK_FunctionToPointerDecay,
                            CK_AddressSpaceConversion, CK_ToVoid},
                           Cast->getCastKind()))
      return Cast->getSubExpr();
  return nullptr;
}

Node FunctionLowering::bareExpression(const Expr *E) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E))
    return launch(Launch);
  if (!hasKnownMeaning(E))
    return unrecognised(E);
  if (std::optional<Node> Parameter = templateParameter(E))
    return std::move(*Parameter);
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
    return fullExpression([&] { return expression(Full->getSubExpr()); });
  if (const Expr *Inner = wrapped(E))
    return expression(Inner);
  if (const Expr *Quotient =
          IsInHelperCall ? testedQuotient(E, Context) : nullptr)
    return expression(Quotient);
  if (std::optional<Node> Variable = builtinVariable(E))
    return std::move(*Variable);
  if (std::optional<Node> Constant = literal(E))
    return std::move(*Constant);
  if (std::optional<Node> Vector = vectorExpression(E))
    return std::move(*Vector);

  Type Ty = E->isGLValue() ? Type::pointer() : Outer.typeOf(E->getType());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
    return reference(Reference);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return access(Member);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return cast(Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return unary(Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return binary(Binary);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return closure(Lambda);
  if (isa<CXXThisExpr>(E))
    return self();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return arithmetic(
        BO_Add, expression(Element->getBase()), Element->getBase()->getType(),
        expression(Element->getIdx()), Element->getIdx()->getType());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return compose(Op::Choose, Ty, condition(Choice->getCond()),
                   expression(Choice->getTrueExpr()),
                   expression(Choice->getFalseExpr()));
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E)) {
    Destructors +=
        Temporary->getExtendingDecl() && E->getType().isDestructedType();
    return materialize(Temporary->getSubExpr());
  }
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return E->isGLValue() || E->getType()->isArrayType()
               ? materialize(Literal->getInitializer())
               : expression(Literal->getInitializer());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E)) {
    ++Temporaries;
    return unknown("a destructor", Ty, {expression(Bound->getSubExpr())});
  }
  if (const auto *List = dyn_cast<InitListExpr>(E);
      List && Ty.Is != Type::Record)
    return List->getNumInits() ? expression(List->getInit(0))
                               : Node::constant(0, Ty);
  if (isa<CXXConstructExpr, InitListExpr>(E)) {
    Node Object = Node::load(materialize(E), Ty);
    Object.Text = HandedOn;
    return Object;
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    Node Steps = statement(Block->getSubStmt());
    Steps.Ty = Ty;
    return Steps;
  }
  if (isa<CXXThrowExpr>(E))
    return Node::block({unrecognised(E), Node::make(Op::Leave, {})});
  if (const auto *New = dyn_cast<CXXNewExpr>(E);
      New && !New->getNumPlacementArgs() && !New->hasInitializer() &&
      New->getOperatorNew() &&
      New->getOperatorNew()->isReplaceableGlobalAllocationFunction())
    return Node::make(Op::Library, Ty, unrecognised(E).Kids,
                      int64_t(Role::Allocate), "new");
  return unrecognised(E);
}

Node FunctionLowering::unrecognised(const Expr *E) {
  Node Unknown =
      unknown("this kind of expression",
              E->isGLValue() ? Type::pointer() : Outer.typeOf(E->getType()));
  if (E->containsErrors()) {
    Objection Error =
        Outer.Unseen.errorWithin(Outer.Places.expanded(E->getSourceRange()));
    if (!Error)
      Error = Outer.Unseen.errorWithin(Result.Where);
    Unknown.Number = 1;
    Unknown.Text = intern(Error ? Error->Message : "a value does not parse");
  }
  if (!isa<LambdaExpr, PseudoObjectExpr>(E))
    for (const Stmt *Child : E->children())
      Unknown.Kids.push_back(withUnsureWrites(statement(Child)));
  return Unknown;
}

/// Whether N at most makes a value or a temporary, given that the source of it
/// assigns to nothing.
static bool isInert(const Node &N) {
  return isAccess(N.Is) || isOperator(N.Is) ||
         llvm::is_contained({Op::Choose, Op::Block, Op::Declare, Op::Store},
                            N.Is);
}

Node FunctionLowering::after(const Expr *Unused, Node Value) {
  Node Operand = expression(Unused);
  bool Matters =
      Unused->HasSideEffects(Context, /*IncludePossibleEffects=*/false);
  forEachNode(Operand, [&](const Node &N) { Matters |= !isInert(N); });
  return Matters ? Node::block({std::move(Operand), std::move(Value)}) : Value;
}

/// The value of a glvalue.
Node FunctionLowering::read(const Expr *E) {
  const Expr *Bare = E->IgnoreParens();
  Type Ty = Outer.typeOf(E->getType());
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Bare))
    if (std::optional<Node> Constant = namedConstant(Reference))
      return std::move(*Constant);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Bare);
      Choice && Choice->getTrueExpr()->isGLValue() &&
      Choice->getFalseExpr()->isGLValue())
    return compose(Op::Choose, Ty, condition(Choice->getCond()),
                   read(Choice->getTrueExpr()), read(Choice->getFalseExpr()));
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Bare);
      Cast && Cast->getCastKind() == CK_NoOp && Cast->getSubExpr()->isGLValue())
    return read(Cast->getSubExpr());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Bare))
    return expression(Temporary->getSubExpr());
  if (const auto *Member = dyn_cast<MemberExpr>(Bare))
    if (const FieldDecl *Field = Member->getSourceBitField();
        Field && !Field->getParent()->isInvalidDecl())
      return placed(readBits(Member, Field), E);
  Reading = Bare;
  Node Value = Node::load(expression(E), Ty);
  Value.Number = E->getType().isVolatileQualified();
  return placed(std::move(Value), E);
}

Node FunctionLowering::reference(const DeclRefExpr *E) {
  if (std::optional<Node> Constant = namedConstant(E)) {
    if (E->isPRValue())
      return std::move(*Constant);
    Node Address = temporary(Constant->Ty);
    return Node::store(std::move(Address), std::move(*Constant));
  }
  // Only a kernel is told by its address. Any other may or may not equal the
  // next.
  if (const auto *Named = dyn_cast<FunctionDecl>(E->getDecl()))
    return Named->hasAttr<CUDAGlobalAttr>()
               ? Node::make(Op::Global, Type::pointer(), {}, 0,
                            Outer.require(Named))
               : Node::make(Op::Compute, Type::pointer(), {}, 0, "a function");
  if (const auto *Binding = dyn_cast<BindingDecl>(E->getDecl());
      Binding && Binding->getBinding() && !Binding->getHoldingVar())
    return expression(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(E->getDecl());
  if (!Variable)
    return unrecognised(E);
  Node Address = variable(Variable);
  if (Variable->getType()->isReferenceType())
    return Node::load(std::move(Address), Type::pointer());
  return Address;
}

Node FunctionLowering::access(const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  const Expr *Base = E->getBase();
  if (!Field)
    return unrecognised(E);
  Node Address = member(E->isArrow() || Base->isGLValue() ? expression(Base)
                                                          : materialize(Base),
                        Field);
  if (Field->getType()->isReferenceType() || E->isPRValue())
    return Node::load(std::move(Address), Outer.typeOf(Field->getType()));
  return Address;
}

/// The bytes by which a cast between a class and its base moves an address.
static std::optional<int64_t> distanceOf(const CastExpr *E,
                                         const ASTContext &Context) {
  const bool GoesDown = E->getCastKind() == CK_BaseToDerived;
  const QualType Whole = (GoesDown ? E : E->getSubExpr())->getType();
  const CXXRecordDecl *Derived =
      (Whole->isPointerType() ? Whole->getPointeeType() : Whole)
          ->getAsCXXRecordDecl();
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : E->path()) {
    if (Step->isVirtual() || Derived->isInvalidDecl())
      return std::nullopt;
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    Offset += Context.getASTRecordLayout(Derived)
                  .getBaseClassOffset(Base)
                  .getQuantity();
    Derived = Base;
  }
  return GoesDown ? -Offset : Offset;
}

static bool mayConvertNull(const CastExpr *E) {
  const Expr *Operand = E->getSubExpr()->IgnoreParenImpCasts();
  const auto *Unary = dyn_cast<UnaryOperator>(Operand);
  return E->getCastKind() != CK_UncheckedDerivedToBase &&
         E->getType()->isPointerType() && !isa<CXXThisExpr>(Operand) &&
         (!Unary || Unary->getOpcode() != UO_AddrOf);
}

Node FunctionLowering::cast(const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  Type Ty = Outer.typeOf(E->getType());
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    return read(Operand);
  case CK_NullToPointer:
    return after(Operand, Node::constant(0, Ty));
  case CK_BitCast:
  case CK_LValueBitCast:
    if (E->isPRValue() && !Ty.isPointer())
      return unrecognised(E);
    return E->getType()->isVoidPointerType() && E->isPRValue()
               ? expression(Operand)
               : Node::reinterpret(expression(Operand));
  case CK_IntegralCast:
    checkType(E->getType(), E->getBeginLoc());
    [[fallthrough]];
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
  case CK_PointerToIntegral:
  case CK_IntegralToPointer:
    return Node::convert(expression(Operand), Ty);
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    // Compilers differ on what an `enum : bool` makes of a number.
    return E->getType()->isEnumeralType()
               ? Node::make(Op::Compute, Ty, {expression(Operand)}, 0, "enum")
               : Node::convert(expression(Operand), Ty);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    const std::optional<int64_t> Offset = distanceOf(E, Context);
    if (!Offset || (Ty.Is == Type::Record && E->isPRValue()))
      return unrecognised(E);
    if (*Offset == 0 || !mayConvertNull(E))
      return Node::field(expression(Operand), *Offset);
    // A null pointer stays null.
    std::vector<Node> Steps;
    const Node Pointer = keep(Steps, expression(Operand));
    Steps.push_back(
        compose(Op::Choose, Ty, Node::convert(Pointer, Type::boolean()),
                Node::field(Pointer, *Offset), Node::constant(0, Ty)));
    return Node::block(std::move(Steps));
  }
  default:
    return unrecognised(E);
  }
}

} // namespace launchfix
