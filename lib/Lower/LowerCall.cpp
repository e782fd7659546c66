// Calls, launches and CUDA's built-in variables.

#include "IR/AnyOrder.h"
#include "Lower/Lowering.h"
#include "Lower/Settings.h"
#include "Lower/SideEffects.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);

static std::optional<launchfix::Builtin> builtinOfType(QualType T) {
  llvm::StringRef Name = standardClassName(T);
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
  if (isDeviceCode())
    freeOrder(Steps);
  Steps.push_back(Node::load(Address, Triple));
  return Node::block(std::move(Steps));
}

static std::optional<launchfix::Builtin> builtinNamedBy(const Expr *E) {
  return isa<DeclRefExpr>(E->IgnoreParenImpCasts())
             ? builtinOfType(E->getType())
             : std::nullopt;
}

/// `threadIdx.x`
static std::optional<Node> builtinField(const Expr *E) {
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(E))
    if (const auto *Property = dyn_cast<MSPropertyRefExpr>(
            Pseudo->getSyntacticForm()->IgnoreParens()))
      if (auto Variable = builtinNamedBy(
              cast<OpaqueValueExpr>(Property->getBaseExpr())->getSourceExpr()))
        return Node::geometry(*Variable,
                              nameOf(Property->getPropertyDecl())[0] - 'x');
  return std::nullopt;
}

/// Clang gives each built-in variable an empty class, whose fields are values.
/// For nvcc it is a constant uint3 or dim3.
static bool showsClangsType(const Expr *E) {
  if (const auto *Bound = dyn_cast<MaterializeTemporaryExpr>(E))
    return E->isXValue() &&
           builtinField(Bound->getSubExpr()->IgnoreParens()).has_value();
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E))
    return builtinOfType(Size->getTypeOfArgument()).has_value();
  return isa<DeclRefExpr>(E) && builtinNamedBy(E);
}

bool asksClangsType(const FunctionDecl *D) {
  struct Finder : ConstDynamicRecursiveASTVisitor {
    bool VisitDecltypeType(const DecltypeType *T) override {
      // A field agrees, unless it is in parentheses.
      const Expr *E = T->getUnderlyingExpr();
      if (builtinField(E))
        return !isa<ParenExpr>(cast<PseudoObjectExpr>(E)->getSyntacticForm());
      return !builtinNamedBy(E);
    }
    bool VisitTypedefType(const TypedefType *T) override {
      return !Seen.insert(T).second || TraverseType(T->desugar());
    }
    llvm::SmallPtrSet<const TypedefType *, 8> Seen;
  };
  return !Finder().TraverseStmt(D->getBody());
}

/// A field, or a whole `blockDim` or dim3 that is converted.
std::optional<Node> FunctionLowering::builtinVariable(const Expr *E) {
  if (std::optional<Node> Field = builtinField(E))
    return Field;
  if (showsClangsType(E))
    return unknown("a use of a built-in variable that depends on its type",
                   E->isGLValue() ? Type::pointer()
                                  : Outer.typeOf(E->getType()));
  const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
  if (!Call || !isa_and_nonnull<CXXConversionDecl>(Call->getMethodDecl()))
    return std::nullopt;
  const Expr *Object = Call->getImplicitObjectArgument();
  if (isDim3(Call->getObjectType()))
    return Node::load(expression(Object), Outer.typeOf(E->getType()));
  if (auto Variable = builtinNamedBy(Object))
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
  if (!isStandardIn(Callee, "cooperative_groups"))
    return std::nullopt;
  llvm::StringRef Name = nameOf(Callee);
  Type Ty = Outer.typeOf(E->getType());
  if (Name == "this_grid" || Name == "this_thread_block")
    return Node::make(Op::Compute, Ty, {}, 0, Name);

  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  llvm::StringRef Class = Method ? nameOf(Method->getParent())
                          : E->getNumArgs() == 1
                              ? standardClassName(E->getArg(0)->getType())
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
  if (IsBlock && Name == "sync")
    return Node::make(Op::Library, Ty, {}, int64_t(Role::Barrier), Name);
  // Its operands are not kept, so it must not pass for the intrinsic.
  return Node::make(Op::Library, Ty, {}, int64_t(Role::Collective),
                    intern(Callee->getQualifiedNameAsString()));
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

/// Such as `virtual long size() const`. It is taken for a library's function,
/// of which a finding expects the same number each time.
static bool isUnseenGetter(const CXXMethodDecl *Method) {
  return Method->isConst() && Method->getReturnType()->isIntegerType() &&
         !Method->isNoReturn() &&
         (Method->isVirtual() || !Method->isDefined()) && !isInHelper(Method) &&
         identify(Method) == Role::Unknown &&
         llvm::all_of(Method->parameters(), [](const ParmVarDecl *D) {
           return D->getType()->isIntegerType();
         });
}

Node FunctionLowering::call(const CallExpr *E) {
  if (std::optional<Node> Known = openClHostCall(E))
    return std::move(*Known);
  Type Ty = E->isGLValue() ? Type::pointer() : Outer.typeOf(E->getType());
  const FunctionDecl *Callee = E->getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Method && !isDeviceCode() && isUnseenGetter(Method))
    return libraryCall(Method, Role::Unknown, Ty, arguments(E));
  if (!Callee || (Method && Method->isVirtual() &&
                  !Outer.Code.comesToLaunch(Method->getDefinition()))) {
    Node Unknown =
        unknown("a call whose target is not known", Ty, arguments(E));
    if (!Method)
      Unknown.Kids.push_back(expression(E->getCallee()));
    return Unknown;
  }
  const auto *Member =
      dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
  if (Method && Method->isTrivial() &&
      Method->getOverloadedOperator() == OO_Equal) {
    if (!Member)
      return assign(E->getArg(0), E->getArg(1), Method->getParent());
    return assign(Member->getBase(), E->getArg(0), Method->getParent());
  }

  Node Call = directCall(E, Callee);
  // An override need not keep the promises of this declaration.
  if (Method && Method->isVirtual())
    return Call;
  if (Member && Method && Method->isStatic())
    Call = after(Member->getBase(), std::move(Call));
  // As setjmp, to which a longjmp comes back.
  if (Callee->hasAttr<ReturnsTwiceAttr>())
    return Node::block(
        {Node::make(Op::Arrive, {}), placed(std::move(Call), E)});
  if (!Callee->isNoReturn())
    return Call;
  bool IsAssertion = nameOf(Callee) == "__assert_fail" && isStandard(Callee);
  return Node::block(
      {placed(std::move(Call), E), Node::make(Op::Leave, {}, {}, IsAssertion)});
}

Node FunctionLowering::directCall(const CallExpr *E,
                                  const FunctionDecl *Callee) {
  Type Ty = E->isGLValue() ? Type::pointer() : Outer.typeOf(E->getType());
  const FunctionDecl *Defined = Callee->getDefinition();
  if (Context.getLangOpts().OpenCL && !Defined &&
      (Callee->isImplicit() || !Outer.Places.isUserCode(Callee->getLocation())))
    return openClBuiltin(E);
  if (isStandard(Callee) ||
      !Outer.Places.isUserCode((Defined ? Defined : Callee)->getLocation()))
    return library(E, Callee);
  if (isInHelper(Callee))
    return helperCall(E);
  return Node::make(Op::Call, Ty, arguments(E), E->isGLValue(),
                    Outer.require(Callee));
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

/// Such as numeric_limits<int>::max(), or the nanf("") in NAN.
static bool isConstantCall(const CallExpr *E, const ASTContext &Context) {
  const FunctionDecl *Callee = E->getDirectCallee();
  llvm::StringRef Name = nameOf(Callee);
  Name.consume_front("__builtin_");
  if ((Name == "nan" || Name == "nanf") && isStandard(Callee))
    return isa<StringLiteral>(E->getArg(0)->IgnoreParenImpCasts());
  // The user's constructor may do more when it runs than when it is evaluated.
  if (E->getType()->isRecordType() && identify(Callee) != Role::Pure)
    return false;
  return E->getNumArgs() == 0 && !isa<CXXMemberCallExpr>(E) && E->isPRValue() &&
         Callee->isConstexpr() && E->isEvaluatable(Context);
}

/// Tells the same name in two classes, or in two instances, apart.
static int64_t identityOf(const FunctionDecl *Callee) {
  PrintingPolicy Policy = Callee->getASTContext().getPrintingPolicy();
  // A fix moves lines.
  Policy.AnonymousTagLocations = false;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee))
    Method->getParent()->getNameForDiagnostic(Out, Policy, true);
  else
    Callee->getNameForDiagnostic(Out, Policy, true);
  return int64_t(llvm::xxh3_64bits(Name) >> 2);
}

/// Its answer is a function of the object's state and of the other operands, so
/// each of those has to be a value, and not the address of one.
Node FunctionLowering::observation(const CallExpr *E, Type Ty) {
  const FunctionDecl *Callee = E->getDirectCallee();
  const bool TakesKey = isa<CXXMemberCallExpr>(E) && E->getNumArgs() == 1 &&
                        E->getArg(0)->isGLValue();
  std::vector<Node> Operands;
  if (TakesKey && E->getArg(0)->getType()->isScalarType()) {
    Operands.push_back(expression(
        llvm::cast<CXXMemberCallExpr>(E)->getImplicitObjectArgument()));
    Operands.push_back(read(E->getArg(0)));
  } else {
    Operands = arguments(E);
  }
  Node Call = libraryCall(Callee, Role::Observer, Ty, std::move(Operands));
  if (TakesKey && Call.Kids.back().Is == Op::Pass)
    Call.Kids.back() =
        Node::make(Op::Library, Type::integer(8, false),
                   {std::move(Call.Kids.back())}, Call.Number, "key");
  if (!Call.Kids.empty() && Call[0].Is == Op::Pass)
    Call.Kids.push_back(
        Node::constant(identityOf(Callee), Type::integer(8, true)));
  return Call;
}

Node FunctionLowering::library(const CallExpr *E, const FunctionDecl *Callee) {
  bool IsValue = E->isPRValue() || E == Reading;
  if (unsigned Id = Callee->getBuiltinID();
      Id && Context.BuiltinInfo.isUnevaluated(Id))
    return unknown("'" + nameOf(Callee) + "'", Outer.typeOf(E->getType()));
  // A compiler need not compute what it is told to assume.
  if (Callee->getBuiltinID() == clang::Builtin::BI__builtin_assume &&
      !isDeviceCode())
    return unrecognised(E);
  if (std::optional<Node> Group = group(E, Callee)) {
    for (const Expr *Argument :
         llvm::reverse(llvm::ArrayRef(E->getArgs(), E->getNumArgs())))
      Group = after(Argument, std::move(*Group));
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E))
      Group = after(Member->getImplicitObjectArgument(), std::move(*Group));
    return std::move(*Group);
  }
  if (std::optional<Node> Steps = algorithm(E))
    return std::move(*Steps);
  if (std::optional<Node> Steps = torch(E))
    return std::move(*Steps);
  // As the data() of a std::vector, with no object in between.
  if (const auto Raw = isDeviceCode() ? std::nullopt : asRawPointer(E)) {
    const QualType Given = Raw->Vector->getType();
    const Type Class =
        Outer.typeOf(Given->isPointerType() ? Given->getPointeeType() : Given);
    Node Data =
        Node::make(Op::Library, Type::pointer(),
                   {Node::make(Op::Pass, Type::pointer(),
                               {expression(Raw->Vector)}, Class.Size, "in")},
                   int64_t(Role::Observer), "data");
    if (!Raw->Index)
      return Data;
    return Node::make(Op::Offset, Type::pointer(),
                      {std::move(Data), expression(Raw->Index)},
                      Outer.typeOf(E->getType()->getPointeeType()).Size);
  }
  // A hint has the value of its first argument.
  if (E->getNumArgs() == 2 &&
      llvm::is_contained({clang::Builtin::BI__builtin_expect,
                          clang::Builtin::BI__builtin_assume_aligned},
                         Callee->getBuiltinID())) {
    Node Value = expression(E->getArg(0));
    if (Value.Ty.isPointer() && isDeviceCode())
      Value = Node::make(Op::Library, Type::pointer(), {std::move(Value)},
                         int64_t(Role::Pure), nameOf(Callee));
    return after(E->getArg(1), std::move(Value));
  }

  Type Ty = Outer.typeOf(E->getType());
  if (isConstantCall(E, Context)) {
    Expr::EvalResult Known;
    if ((Ty.isInteger() || Ty.Is == Type::Bool) &&
        E->EvaluateAsInt(Known, Context)) {
      Node Value =
          Node::constant(Known.Val.getInt().extOrTrunc(64).getSExtValue(), Ty);
      if (!Callee || !dependsOnSetting(Outer, E->getCallee()))
        return Value;
      return Node::make(Op::Setting, Ty, {std::move(Value)}, 0,
                        "a call of " + Callee->getQualifiedNameAsString());
    }
    llvm::SmallString<32> Name("a constant ");
    if (Ty.isReal() && E->EvaluateAsRValue(Known, Context))
      Known.Val.getFloat().toString(Name);
    return Node::make(Op::Compute, Ty, {}, 0, Name);
  }

  Role Is = identify(E);
  if (Is == Role::Observer && !isDeviceCode())
    return observation(E, E->isGLValue() ? Type::pointer() : Ty);
  // std::min takes references, and returns one that may be kept.
  bool Chooses = Is == Role::Minimum || Is == Role::Maximum ||
                 (Is == Role::Pure && nameOf(Callee) == "clamp");
  if (Chooses && !IsValue && isDeviceCode() &&
      llvm::all_of(E->arguments(), std::mem_fn(&Expr::isGLValue)))
    return chosenAddress(E, Is);
  if (!Chooses || !IsValue)
    return libraryCall(Callee, Chooses ? Role::Unknown : Is,
                       E->isGLValue() ? Type::pointer() : Ty, arguments(E));
  std::vector<Node> Values;
  for (const Expr *Argument : E->arguments())
    Values.push_back(Node::convert(
        Argument->isGLValue() ? read(Argument) : expression(Argument), Ty));
  Node Value = libraryCall(Callee, Is, Ty, std::move(Values));
  // Those of one name differ in what they make of a NaN.
  Value.Text = intern(Callee->getQualifiedNameAsString());
  if (E->isPRValue())
    return Value;
  Node Address = temporary(Ty);
  return Node::store(std::move(Address), std::move(Value));
}

/// A library's getter reads only the object that it is handed.
static bool mayMakeObject(const Stmt *S, Spans &Places) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  if (Call && Call->getCalleeDecl() &&
      Places.isUserCode(Call->getCalleeDecl()->getLocation()))
    return true;
  return S && (isa<MaterializeTemporaryExpr, CXXConstructExpr>(S) ||
               llvm::any_of(S->children(), [&](const Stmt *Child) {
                 return mayMakeObject(Child, Places);
               }));
}

/// Aside holds the grid's counts, and then a copy of each argument that may
/// make an object, to show whether a fix may repeat it. Any other is a zero
/// there.
Node FunctionLowering::launch(const CUDAKernelCallExpr *E) {
  if (const FunctionDecl *Guessed = Outer.Code.Sketches.lookup(E))
    return sketch(E, Guessed);
  if (Source->isDependentContext())
    return unrecognised(E);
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
  Node Aside = Node::make(Op::Aside, {}, {});
  for (auto [Value, Where] : findGridCounts(Outer, E, Source))
    Aside.Kids.push_back(Value->isGLValue() ? read(Value) : expression(Value));
  auto IsComputed = [&](const Expr *Value) {
    return Value->getType()->isIntegerType() &&
           mayMakeObject(Value, Outer.Places) &&
           !freedomOf(Value, Context).hasSideEffects();
  };
  if (llvm::any_of(E->arguments(), IsComputed))
    for (const Expr *Value : E->arguments())
      Aside.Kids.push_back(IsComputed(Value) ? expression(Value)
                                             : Node::constant(0, Unsigned));
  if (!Aside.Kids.empty())
    Launch.Kids.push_back(std::move(Aside));
  if (!E->getDirectCallee()) {
    Launch.Text = "through a pointer";
    Launch.Kids.push_back(expression(E->getCallee()));
  }
  return Launch;
}

} // namespace launchfix
