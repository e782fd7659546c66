// Calls, constructors, launches and CUDA's built-in variables.

#include "Lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);

static llvm::StringRef nameOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

static llvm::StringRef classNameOf(QualType T) {
  return nameOf(T.getNonReferenceType()->getAsCXXRecordDecl());
}

static bool isHalf(QualType T) {
  llvm::StringRef Name = classNameOf(T);
  return Name.starts_with("__half") || Name.starts_with("__nv_bfloat16");
}

static std::optional<launchfix::Builtin> builtinOfType(QualType T) {
  llvm::StringRef Name = classNameOf(T);
  if (!Name.consume_front("__cuda_builtin_") || !Name.consume_back("_t"))
    return std::nullopt;
  for (int64_t Code = 0; Code < 12; Code += 3)
    if (Geometry::fromCode(Code).name() == Name.str() + ".x")
      return Geometry::fromCode(Code).Variable;
  return std::nullopt;
}

Node FunctionLowering::triple(llvm::function_ref<Node(unsigned)> Component) {
  const Type Triple{Type::Record, false, 12};
  Node Address = temporary(Triple);
  std::vector<Node> Steps;
  Steps.reserve(4);
  for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
    Steps.push_back(Node::store(Node::field(Address, Dimension * Unsigned.Size),
                                Component(Dimension)));
  Steps.push_back(Node::load(Address, Triple));
  return Node::block(std::move(Steps));
}

/// `threadIdx.x`, or a whole `blockDim` that is converted to dim3.
std::optional<Node> FunctionLowering::builtinVariable(const Expr *E) {
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(E))
    if (const auto *Property = dyn_cast<MSPropertyRefExpr>(
            Pseudo->getSyntacticForm()->IgnoreParens()))
      if (auto Variable = builtinOfType(Property->getBaseExpr()->getType()))
        return Node::geometry(*Variable,
                              nameOf(Property->getPropertyDecl())[0] - 'x');
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
    if (isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()))
      if (auto Variable = builtinOfType(Call->getObjectType()))
        return triple([&](unsigned Dimension) {
          return Node::geometry(*Variable, Dimension);
        });
  return std::nullopt;
}

/// The position of Index in an array of shape Extent.
static Node flatten(launchfix::Builtin Index, launchfix::Builtin Extent) {
  Node Rank = Node::geometry(Index, 2);
  for (unsigned Dimension : {1, 0})
    Rank = Node::binary(Op::Add,
                        Node::binary(Op::Multiply, std::move(Rank),
                                     Node::geometry(Extent, Dimension)),
                        Node::geometry(Index, Dimension));
  return Rank;
}

static Node volume(launchfix::Builtin Extent) {
  return Node::binary(Op::Multiply, Node::geometry(Extent, 0),
                      Node::binary(Op::Multiply, Node::geometry(Extent, 1),
                                   Node::geometry(Extent, 2)));
}

/// Cooperative groups, in terms of the built-in variables.
std::optional<Node> FunctionLowering::group(const CallExpr *E,
                                            const FunctionDecl *Callee) {
  using B = launchfix::Builtin;
  if (!llvm::StringRef(Callee->getQualifiedNameAsString())
           .starts_with("cooperative_groups::"))
    return std::nullopt;
  llvm::StringRef Name = nameOf(Callee);
  Type Ty = Outer.typeOf(E->getType());
  if (Name == "this_grid" || Name == "this_thread_block")
    return Node::make(Op::Compute, Ty, {}, 0, Name);

  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  llvm::StringRef Class = Method ? nameOf(Method->getParent())
                          : E->getNumArgs() == 1
                              ? classNameOf(E->getArg(0)->getType())
                              : "";
  bool IsGrid = Class == "grid_group", IsBlock = Class == "thread_block";
  auto Times = [](Node Left, Node Right) {
    return Node::binary(Op::Multiply, std::move(Left), std::move(Right));
  };
  std::optional<Node> Value;
  if (Name == "thread_rank" && (IsGrid || IsBlock)) {
    Value = flatten(B::ThreadIdx, B::BlockDim);
    if (IsGrid)
      Value = Node::binary(
          Op::Add, Times(flatten(B::BlockIdx, B::GridDim), volume(B::BlockDim)),
          std::move(*Value));
  } else if ((Name == "size" || Name == "num_threads") && (IsGrid || IsBlock)) {
    Value = IsGrid ? Times(volume(B::GridDim), volume(B::BlockDim))
                   : volume(B::BlockDim);
  } else if (IsBlock && (Name == "thread_index" || Name == "group_index" ||
                         Name == "group_dim" || Name == "dim_threads")) {
    B Variable = Name == "thread_index"  ? B::ThreadIdx
                 : Name == "group_index" ? B::BlockIdx
                                         : B::BlockDim;
    return triple([&](unsigned D) { return Node::geometry(Variable, D); });
  }
  if (Value)
    return Node::convert(std::move(*Value), Ty);
  Role Is = IsBlock && Name == "sync" ? Role::Barrier : Role::Collective;
  return Node::make(Op::Library, Ty, {}, int64_t(Is), Name);
}

/// `this` comes first, as in Function::Variables.
std::vector<Node> FunctionLowering::arguments(const CallExpr *E) {
  std::vector<Node> Arguments;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E))
    if (const Expr *Object = Member->getImplicitObjectArgument())
      Arguments.push_back(expression(Object));
  for (const Expr *Argument : E->arguments())
    Arguments.push_back(expression(Argument));
  return Arguments;
}

Node FunctionLowering::call(const CallExpr *E) {
  Type Ty = E->isGLValue() ? Type::pointer() : Outer.typeOf(E->getType());
  const FunctionDecl *Callee = E->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Callee || (Method && Method->isVirtual())) {
    Node Unknown =
        unknown("a call whose target is not known", Ty, arguments(E));
    if (!Method)
      Unknown.Kids.push_back(expression(E->getCallee()));
    return Unknown;
  }
  if (Method && Method->isTrivial() && E->getNumArgs() == 2 &&
      Method->getOverloadedOperator() == OO_Equal)
    return Node::store(expression(E->getArg(0)), read(E->getArg(1)));

  Node Call;
  if (!Outer.Places.isUserCode(Callee->getLocation()) ||
      (Callee->getBuiltinID() && !Callee->isDefined())) {
    Call = library(E, Callee);
  } else if (isInHelper(Callee)) {
    Call = helperCall(E);
  } else {
    Call = Node::make(Op::Call, Ty, arguments(E), 0, Outer.require(Callee));
  }
  if (!Callee->isNoReturn())
    return Call;
  bool IsAssertion = nameOf(Callee) == "__assert_fail";
  return Node::block(
      {placed(std::move(Call), E), Node::make(Op::Leave, {}, {}, IsAssertion)});
}

Node FunctionLowering::libraryCall(const FunctionDecl *Callee, Role Is, Type Ty,
                                   std::vector<Node> Arguments) {
  std::vector<QualType> Types;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee))
    if (Method->isImplicitObjectMemberFunction())
      Types.push_back(Method->getThisType());
  for (const ParmVarDecl *Parameter : Callee->parameters())
    Types.push_back(Parameter->getType());

  for (auto [Index, Argument] : llvm::enumerate(Arguments)) {
    if (!Argument.Ty.isPointer())
      continue;
    QualType Target =
        Index < Types.size() ? Types[Index]->getPointeeType() : QualType();
    bool IsInput = Target.isNull()
                       ? nameOf(Callee).contains("printf")
                       : Target.isConstQualified() && !Target->isFunctionType();
    Node Passed = Node::make(Op::Pass, Type::pointer(), {},
                             Outer.typeOf(Target).Size, IsInput ? "in" : "out");
    Passed.Kids.push_back(std::move(Argument));
    Argument = std::move(Passed);
  }
  return Node::make(Op::Library, Ty, std::move(Arguments), int64_t(Is),
                    Callee->getNameAsString());
}

bool isObserver(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  llvm::StringRef Name = nameOf(Callee);
  if (!Method)
    return Name == "raw_pointer_cast";
  llvm::StringRef Class = nameOf(Method->getParent());
  if (Method->getOverloadedOperator() == OO_Subscript)
    return Class == "vector" || Class == "array";
  return Method->getNumParams() == 0 &&
         (Name == "size" || Name == "length" || Name == "data" ||
          (Name == "get" && Class.ends_with("_ptr")));
}

Role roleOfCall(const CallExpr *E, const FunctionDecl *Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Callee->getOverloadedOperator() == OO_LessLess)
    return Role::Harmless;
  if (isObserver(Callee))
    return Role::Observer;
  std::string Qualified = Callee->getQualifiedNameAsString();
  if (Qualified.find("cub::") == 0 || Qualified.find("nvcuda::") == 0)
    return Role::Collective;
  if (Method)
    return isHalf(Method->getFunctionObjectParameterType()) ? Role::Pure
                                                            : Role::Unknown;
  if (Callee->isOverloadedOperator())
    return isHalf(Callee->getParamDecl(0)->getType()) ? Role::Pure
                                                      : Role::Unknown;
  llvm::StringRef Name = nameOf(Callee);
  if (Name.starts_with("cudaMemcpy") && E->getNumArgs() >= 4)
    if (const auto *Direction =
            dyn_cast<DeclRefExpr>(E->getArg(3)->IgnoreParenImpCasts()))
      if (nameOf(Direction->getDecl()).ends_with("ToDevice"))
        return Role::Harmless;
  return roleOf(Name);
}

Node FunctionLowering::library(const CallExpr *E, const FunctionDecl *Callee) {
  if (std::optional<Node> Group = group(E, Callee))
    return std::move(*Group);
  if (Callee->getBuiltinID() == clang::Builtin::BI__builtin_expect)
    return expression(E->getArg(0));

  Type Ty = Outer.typeOf(E->getType());
  if (E->getNumArgs() == 0 && !isa<CXXMemberCallExpr>(E) && E->isPRValue() &&
      Callee->isConstexpr() && E->isEvaluatable(Context)) {
    Expr::EvalResult Known;
    if (Ty.isInteger() && E->EvaluateAsInt(Known, Context))
      return Node::constant(Known.Val.getInt().extOrTrunc(64).getSExtValue(),
                            Ty);
    return Node::make(Op::Compute, Ty, {}, 0, "a constant");
  }

  Role Is = roleOfCall(E, Callee);
  if (Is != Role::Minimum && Is != Role::Maximum)
    return libraryCall(Callee, Is, E->isGLValue() ? Type::pointer() : Ty,
                       arguments(E));
  if (E->getNumArgs() != 2 || Ty.Is == Type::Record)
    return libraryCall(Callee, Role::Unknown, Ty, arguments(E));
  // std::min takes and returns references.
  std::vector<Node> Values;
  for (const Expr *Argument : E->arguments())
    Values.push_back(Node::convert(
        Argument->isGLValue() ? read(Argument) : expression(Argument), Ty));
  Node Value = libraryCall(Callee, Is, Ty, std::move(Values));
  if (E->isPRValue())
    return Value;
  Node Address = temporary(Ty);
  return Node::store(std::move(Address), std::move(Value));
}

Node FunctionLowering::construct(Node Address, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (Constructor->isTrivial() || E->isElidable())
    return E->getNumArgs() == 1
               ? Node::store(std::move(Address), read(E->getArg(0)))
               : Node::block({});
  if (isDim3(E->getType()) && E->getNumArgs() == 1 &&
      E->getArg(0)->getType()->isRecordType())
    return Node::store(std::move(Address), E->getArg(0)->isGLValue()
                                               ? read(E->getArg(0))
                                               : expression(E->getArg(0)));
  if (isDim3(E->getType()) && E->getNumArgs() == 3)
    return Node::store(std::move(Address), triple([&](unsigned Dimension) {
                         return expression(E->getArg(Dimension));
                       }));

  std::vector<Node> Arguments;
  Arguments.push_back(std::move(Address));
  for (const Expr *Argument : E->arguments())
    Arguments.push_back(expression(Argument));
  if (E->getType()->isArrayType() &&
      !isHalf(Context.getBaseElementType(E->getType())))
    return unknown("the constructors of an array", {}, std::move(Arguments));
  if (Outer.Places.isUserCode(Constructor->getLocation()))
    return Node::make(Op::Call, {}, std::move(Arguments), 0,
                      Outer.require(Constructor));
  bool IsPure = isHalf(Constructor->getFunctionObjectParameterType());
  return libraryCall(Constructor, IsPure ? Role::Pure : Role::Unknown, {},
                     std::move(Arguments));
}

Node FunctionLowering::launch(const CUDAKernelCallExpr *E) {
  Node Launch = Node::make(Op::Launch, {}, {}, Outer.Launches.size());
  Outer.Launches.emplace_back(E, Source);
  llvm::ArrayRef<const Expr *> Configuration = configurationOf(E);
  if (Configuration.empty())
    return unrecognised(E);
  if (const FunctionDecl *Kernel = E->getDirectCallee())
    Outer.require(Kernel);
  for (const Expr *Value : Configuration)
    Launch.Kids.push_back(expression(Value));
  llvm::append_range(Launch.Kids, arguments(E));
  return Launch;
}

} // namespace launchfix
