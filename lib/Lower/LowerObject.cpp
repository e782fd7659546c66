// Making and copying objects: initializers, constructors and closures.

#include "IR/AnyOrder.h"
#include "IR/Elision.h"
#include "Lower/Lowering.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchfix {

static constexpr unsigned MaxListedElements = 64;

/// An object of an empty class may share its byte with another, so nothing is
/// written to it.
static Node storeObject(Node Address, Node Value, QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition() && Class->isEmpty())
    return Node::block({std::move(Value), std::move(Address)});
  return Node::store(std::move(Address), std::move(Value));
}

/// Zeros or text. No proof needs the values, but they replace what was there,
/// as the padding of a base class that was copied. Two texts must not pass for
/// one when an edited kernel is compared with its original.
static Node storeFixed(Node Address, uint64_t Size, llvm::StringRef Text = "") {
  return Node::store(
      std::move(Address),
      Node::make(Op::Compute, {Type::Record, false, Size}, {},
                 Text.empty() ? 0 : int64_t(llvm::xxh3_64bits(Text) >> 2),
                 "zeros"));
}

Node FunctionLowering::fullExpression(llvm::function_ref<Node()> Lower) {
  unsigned Before = Temporaries;
  Node Value = Lower();
  if (Temporaries == Before)
    return Value;
  Type Ty = Value.Ty;
  if (Ty.Is == Type::Void)
    return Node::block({std::move(Value), unknown("a destructor")});
  Node Holder = temporary(Ty);
  return Node::block({Node::store(Holder, std::move(Value)),
                      unknown("a destructor"), Node::load(Holder, Ty)});
}

Node FunctionLowering::materialize(const Expr *E) {
  Node Address = temporary(Outer.typeOf(E->getType()));
  std::vector<Node> Steps{Node::make(Op::Declare, {}, {}, Address.Number)};
  Steps.push_back(initialize(Address, E));
  Steps.push_back(std::move(Address));
  return Node::block(std::move(Steps));
}

/// A bit-field's value is a function of the bytes that hold it.
Node FunctionLowering::readBits(const MemberExpr *E, const FieldDecl *Field) {
  const Expr *Base = E->getBase();
  Node Record =
      E->isArrow() || Base->isGLValue() ? expression(Base) : materialize(Base);
  uint64_t Offset = Context.getFieldOffset(Field);
  uint64_t Width = Field->getBitWidthValue();
  Node Bytes = Node::load(
      Node::reinterpret(Node::field(std::move(Record), Offset / 8)),
      {Type::Record, false, llvm::divideCeil(Offset % 8 + Width, 8)});
  Bytes.Number = E->getType().isVolatileQualified();
  return Node::make(Op::Compute, Outer.typeOf(E->getType()), {std::move(Bytes)},
                    Width * 8 + Offset % 8, "bits");
}

/// Whether `using Base::Base` only hands on numbers, pointers and references.
static bool isPlainlyInherited(const CXXInheritedCtorInitExpr *E) {
  return !E->constructsVBase() && !E->inheritedFromVBase() &&
         !E->getConstructor()->isVariadic() &&
         llvm::all_of(E->getConstructor()->parameters(),
                      [](const ParmVarDecl *D) {
                        return D->getType()->isScalarType() ||
                               D->getType()->isReferenceType();
                      });
}

Node FunctionLowering::initialize(Node Address, const Expr *E) {
  // An error may leave a list of arguments that has no type.
  if (E->getType().isNull())
    return unknown("an initializer that does not parse", {},
                   {std::move(Address)});
  if (const auto *Full = dyn_cast<ExprWithCleanups>(E))
    return fullExpression(
        [&] { return initialize(std::move(Address), Full->getSubExpr()); });
  const Expr *Bare = E;
  while (Bare->getType()->isRecordType() && Bare->isPRValue() && wrapped(Bare))
    Bare = wrapped(Bare);
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Bare))
    return initialize(std::move(Address), Default->getExpr());
  if (hasKnownMeaning(Bare) && Bare->isPRValue()) {
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Bare))
      return placed(construct(std::move(Address), Construct), E);
    if (const auto *List = dyn_cast<InitListExpr>(Bare))
      if (Outer.typeOf(List->getType()).Is == Type::Record &&
          !List->getType()->isVectorType())
        return placed(initializeList(Address, List), E);
  }
  if (const auto *Text = dyn_cast<StringLiteral>(Bare);
      Text && Bare->isPRValue())
    return isDeviceCode() ? storeFixed(std::move(Address),
                                       Outer.typeOf(Bare->getType()).Size,
                                       Text->getBytes())
                          : Node::block({});
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Bare);
      Inherited && isPlainlyInherited(Inherited) &&
      Outer.Places.isUserCode(Inherited->getConstructor()->getLocation())) {
    std::vector<Node> Arguments{std::move(Address)};
    for (const ParmVarDecl *Each : Source->parameters())
      Arguments.push_back(
          Node::load(variable(Each), Outer.typeOf(Each->getType())));
    return Node::make(Op::Call, {}, std::move(Arguments), 0,
                      Outer.require(Inherited->getConstructor()));
  }
  Node Store = storeObject(std::move(Address), expression(E),
                           E->isPRValue() ? E->getType() : Context.VoidPtrTy);
  if (Store.Is == Op::Store && Store[1].Ty.Is == Type::Record)
    Store.Text = MadeInPlace;
  Store.Where = Outer.Places.expanded(E->getSourceRange());
  return Store;
}

Node FunctionLowering::initializeList(const Node &Address,
                                      const InitListExpr *E) {
  if (E->isTransparent() || E->isStringLiteralInit())
    return initialize(Address, E->getInit(0));
  const RecordDecl *Record = E->getType()->getAsRecordDecl();
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
  if (E->getType()->isConstantArrayType() &&
      E->getNumInits() <= MaxListedElements)
    return initializeArray(Address, E);
  if (!Record || Record->isUnion() || (Class && Class->getNumBases()))
    return Node::store(Address, unrecognised(E));

  std::optional<Node> Outside = Initializing;
  std::vector<Node> Steps;
  for (auto [Field, Init] : llvm::zip(Record->fields(), E->inits())) {
    Initializing = isa<CXXDefaultInitExpr>(Init) ? Address : Outside;
    Steps.push_back(initialize(member(Address, Field), Init));
  }
  Initializing = std::move(Outside);
  return Node::block(std::move(Steps));
}

Node FunctionLowering::initializeArray(const Node &Address,
                                       const InitListExpr *E) {
  const ConstantArrayType *Array = Context.getAsConstantArrayType(E->getType());
  uint64_t Size = Outer.typeOf(Array->getElementType()).Size;
  uint64_t Listed = E->getNumInits(), Left = Array->getZExtSize() - Listed;
  std::vector<Node> Steps;
  for (auto [Index, Init] : llvm::enumerate(E->inits()))
    Steps.push_back(initialize(Node::field(Address, Index * Size), Init));

  const Expr *Filler = E->getArrayFiller();
  const bool IsZero = !Filler || isa<ImplicitValueInitExpr>(Filler);
  if (Left == 0 || (IsZero && !isDeviceCode()))
    return Node::block(std::move(Steps));
  Node Rest = Node::field(Address, Listed * Size);
  if (IsZero)
    Steps.push_back(storeFixed(Rest, Left * Size));
  else if (!Filler->HasSideEffects(Context))
    Steps.push_back(Node::store(
        Rest, Node::make(Op::Compute, {Type::Record, false, Left * Size},
                         {expression(Filler)}, 0, "copies")));
  else if (Left > MaxListedElements || Size > MaxListedElements)
    Steps.push_back(unknown("the constructors of an array", {}, {Rest}));
  else
    for (uint64_t Index = 0; Index < Left; ++Index)
      Steps.push_back(initialize(Node::field(Rest, Index * Size), Filler));
  return Node::block(std::move(Steps));
}

Node FunctionLowering::closure(const LambdaExpr *E) {
  Type Ty = Outer.typeOf(E->getType());
  Node Address = temporary(Ty);
  std::vector<Node> Steps{Node::make(Op::Declare, {}, {}, Address.Number)};
  for (auto [Field, Init] :
       llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
    if (Init)
      Steps.push_back(initialize(member(Address, Field), Init));
  if (isDeviceCode())
    freeOrder(Steps, /*First=*/1);
  Steps.push_back(Node::make(Op::Load, Ty, {Address}, 0, HandedOn));
  return Node::make(Op::Block, Ty, std::move(Steps), 0, Captures);
}

Node FunctionLowering::construct(Node Address, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (openClClassName(E->getType()) == "NDRange" &&
      !Constructor->isCopyOrMoveConstructor() &&
      (E->getNumArgs() == 0 || E->getArg(0)->getType()->isIntegerType()))
    return constructRange(Address, {E->getArgs(), E->getNumArgs()});
  std::vector<Node> Steps;
  if (const CXXRecordDecl *Class = Constructor->getParent();
      E->requiresZeroInitialization() && isDeviceCode() && !Class->isEmpty() &&
      !Class->isInvalidDecl())
    // The padding at the end of one base class may already hold another.
    Steps.push_back(storeFixed(
        Address,
        E->getType()->isArrayType()
            ? Outer.typeOf(E->getType()).Size
            : Context.getASTRecordLayout(Class).getDataSize().getQuantity()));
  if (Constructor->isTrivial() || E->isElidable())
    return E->getNumArgs() > 0 ? storeObject(std::move(Address),
                                             read(E->getArg(0)), E->getType())
                               : Node::block(std::move(Steps));
  if (isDim3(E->getType()) && E->getNumArgs() == 1 &&
      E->getArg(0)->getType()->isRecordType())
    return Node::store(std::move(Address), E->getArg(0)->isGLValue()
                                               ? read(E->getArg(0))
                                               : expression(E->getArg(0)));
  if (isDim3(E->getType()) && E->getNumArgs() == 3)
    return Node::store(std::move(Address), triple([&](unsigned Dimension) {
                         return expression(E->getArg(Dimension));
                       }));

  auto AfterZeros = [&](Node Call) {
    if (Steps.empty())
      return Call;
    Steps.push_back(std::move(Call));
    return Node::block(std::move(Steps));
  };
  if (E->getType()->isArrayType())
    return AfterZeros(constructArray(Address, E));

  std::vector<Node> Arguments;
  Arguments.push_back(std::move(Address));
  for (const Expr *Argument : E->arguments())
    Arguments.push_back(expression(Argument));
  return AfterZeros(Outer.Places.isUserCode(Constructor->getLocation())
                        ? Node::make(Op::Call, {}, std::move(Arguments), 0,
                                     Outer.require(Constructor))
                        : libraryCall(Constructor, identify(Constructor), {},
                                      std::move(Arguments)));
}

Node FunctionLowering::constructArray(const Node &Address,
                                      const CXXConstructExpr *E) {
  const ConstantArrayType *Array = Context.getAsConstantArrayType(E->getType());
  const uint64_t Count =
      Array ? Context.getConstantArrayElementCount(Array) : 0;
  if (Count == 0 || Count > MaxListedElements || E->getNumArgs() > 0 ||
      !Outer.Places.isUserCode(E->getConstructor()->getLocation())) {
    std::vector<Node> Used{Address};
    for (const Expr *Argument : E->arguments())
      Used.push_back(expression(Argument));
    return unknown("the constructors of an array", {}, std::move(Used));
  }
  const uint64_t Size = Outer.typeOf(E->getType()).Size / Count;
  std::vector<Node> Steps;
  Steps.reserve(Count);
  for (uint64_t Index = 0; Index < Count; ++Index)
    Steps.push_back(Node::make(Op::Call, {},
                               {Node::field(Address, Index * Size)}, 0,
                               Outer.require(E->getConstructor())));
  return Node::block(std::move(Steps));
}

/// A trivial operator=.
Node FunctionLowering::assign(const Expr *Target, const Expr *Value,
                              const CXXRecordDecl *Class) {
  Type Ty = Outer.typeOf(Value->getType());
  // The padding at the end of a base class may hold members of the derived one.
  uint64_t Used =
      Class->isEmpty() || Class->isInvalidDecl()
          ? 0
          : Context.getASTRecordLayout(Class).getDataSize().getQuantity();
  if (Used == 0)
    return after(Value, expression(Target));
  const auto *Name = dyn_cast<DeclRefExpr>(Target->IgnoreParens());
  if (Used == Ty.Size ||
      (Name && !Name->getDecl()->getType()->isReferenceType()))
    return Node::store(expression(Target), read(Value));
  return Node::store(
      expression(Target),
      Node::load(expression(Value), {Type::Record, false, Used}));
}

} // namespace launchfix
