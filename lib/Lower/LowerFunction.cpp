// A function's signature, and the variables that its body names.

#include "Lower/Linkage.h"
#include "Lower/Lowering.h"
#include "Lower/Pragmas.h"
#include "Lower/UnorderedOperands.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace launchfix {

/// An `else if` and the last operand of `?:` count as nested.
static bool branchesDeeperThan(const Stmt *S, unsigned Limit) {
  if (!S)
    return false;
  if (isa<IfStmt, ConditionalOperator>(S) && Limit-- == 0)
    return true;
  return llvm::any_of(S->children(), [&](const Stmt *Kid) {
    return branchesDeeperThan(Kid, Limit);
  });
}

/// Host functions longer than this are not followed into; a call to one may
/// then do anything.
static constexpr unsigned MaxHostCalleeBytes = 1200;

static Declaration describeDeclaration(Spans &Places, const FunctionDecl *D) {
  Declaration Result{Places.expanded(D->getLocation())};
  FunctionTypeLoc Signature = D->getFunctionTypeLoc();
  if (!Signature || D->getLocation().isMacroID() || D->isVariadic() ||
      Signature.getRParenLoc().isMacroID() ||
      llvm::any_of(D->parameters(), [](const ParmVarDecl *Parameter) {
        return Parameter->hasDefaultArg() || Parameter->isParameterPack();
      }))
    return Result;
  Span List = Places.spelled(Signature.getParensRange());
  std::vector<Token> Tokens = tokenize(Places.text(List), List.Begin);
  if (Tokens.size() < 2 || Tokens.end()[-2].InDirective)
    return Result;
  const Token &Last = Tokens.end()[-2];
  Result.NextParameter = {List.File, Last == "void" ? Last.Offset : Last.end(),
                          Last.end()};
  return Result;
}

static int64_t launchBound(const FunctionDecl *D) {
  const auto *Bounds = D->getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return 0;
  std::optional<llvm::APSInt> Threads =
      Bounds->getMaxThreads()->getIntegerConstantExpr(D->getASTContext());
  return Threads ? Threads->getExtValue() : 0;
}

Function FunctionLowering::run(std::string Key) {
  Result.Key = std::move(Key);
  Result.Name = Source->getNameAsString();
  Result.Where = Outer.Places.expanded(Source->getSourceRange());
  Result.IsKernel = isKernel(Source);
  Result.IsVisible = Source->isExternallyVisible();
  Result.IsExternal = Result.IsVisible && Result.Key[0] != '#';
  Result.IsTemplate = Source->getPrimaryTemplate();
  Result.MaxThreads = launchBound(Source);
  if (Result.IsKernel) {
    Result.Tie = checkAttributes(Outer, Source);
    const FunctionDecl *Pattern = Source->getTemplateInstantiationPattern();
    for (const FunctionDecl *D : (Pattern ? Pattern : Source)->redecls())
      Result.Declarations.push_back(describeDeclaration(Outer.Places, D));
  }

  if (const auto *Method = dyn_cast<CXXMethodDecl>(Source))
    if (Method->isImplicitObjectMemberFunction())
      temporary(Type::pointer());
  for (const ParmVarDecl *Parameter : Source->parameters()) {
    Variable &Added = Result.Variables[addVariable(Parameter)];
    if (Result.IsKernel)
      Added.Fields = findFields(Outer, Parameter->getType());
  }
  Result.ParameterCount = Result.Variables.size();

  const bool IsFollowed =
      !mayRunOtherBody(Source) &&
      (isDeviceCode() ||
       Result.Where.End - Result.Where.Begin < MaxHostCalleeBytes);
  Result.HasBody = (IsFollowed || Outer.Code.comesToLaunch(Source)) &&
                   Source->doesThisDeclarationHaveABody() && Source->getBody();
  if (!Result.HasBody)
    return std::move(Result);

  // The work on a branch grows with the conditions around it.
  constexpr unsigned MaxBranchDepth = 500;
  if (isDeviceCode() && branchesDeeperThan(Source->getBody(), MaxBranchDepth)) {
    Result.Body = Node::block({});
    Result.IsBroken = true;
    Result.Gap = {"'" + Result.Name + "' has branches nested more than " +
                      std::to_string(MaxBranchDepth) +
                      " deep; use a switch or a table",
                  Outer.Places.expanded(Source->getLocation())};
    return std::move(Result);
  }

  for (const LostStatement &Lost : Outer.Unseen.lostStatements())
    if (const Span &Error = Lost.Error.Where; Result.Where.contains(Error))
      Doubts.push_back({Error.End, Lost.reachesLocals()});
  const std::vector<Construct> Constructs =
      isDeviceCode() ? std::vector<Construct>() : findConstructs(Outer, Source);
  // At a pragma, another thread may have written to anything that it can reach.
  for (const Construct &Each : Constructs)
    Doubts.push_back({Each.Where.Begin});
  llvm::sort(Doubts, [](const Doubt &A, const Doubt &B) {
    return A.Offset > B.Offset;
  });
  if (Result.IsKernel && Context.getLangOpts().OpenCL)
    describeOpenClKernel();
  if (!isDeviceCode())
    Unordered = findUnorderedOperands(Source, Outer.Code);
  Result.Body = body();
  if (isDeviceCode() && asksClangsType(Source))
    Result.Gap = {"'" + Result.Name +
                      "' asks for the type of a built-in variable, which "
                      "differs between compilers",
                  Outer.Places.expanded(Source->getLocation())};
  for (const Construct &Each : Constructs)
    distrustVariables(Each, Result);
  // No fix edits OpenCL C.
  Result.Body.IsWritten &= !Context.getLangOpts().OpenCL;
  Objection Gap = Outer.Unseen.errorWithin(Result.Where);
  Result.IsBroken = Gap.has_value();
  // Following such a call on the host would cost a parse of each other build.
  if (!Gap && !isDeviceCode())
    Gap = Outer.Unseen.within(Result.Where);
  if (Gap)
    Result.Gap = Gap;
  else if (Source->isInvalidDecl())
    Result.Gap = {"the declaration of '" + Result.Name + "' does not parse",
                  Outer.Places.expanded(Source->getLocation())};
  else if (const auto *Method = dyn_cast<CXXMethodDecl>(Source);
           mayRunOtherBody(Source) || (Method && Method->isVirtual()))
    Result.Gap = {"a call of '" + Result.Name + "' may run another body",
                  Outer.Places.expanded(Source->getLocation())};
  return std::move(Result);
}

bool FunctionLowering::isDeviceCode() const {
  return Result.IsKernel || Source->hasAttr<CUDADeviceAttr>() ||
         Context.getLangOpts().OpenCL;
}

Node FunctionLowering::body() {
  std::vector<Node> Steps;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Source))
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      if (Init->isMemberInitializer())
        Steps.push_back(
            initialize(member(self(), Init->getMember()), Init->getInit()));
      else if (Init->isIndirectMemberInitializer() && Init->isWritten()) {
        Node Address = self();
        for (const NamedDecl *Link : Init->getIndirectMember()->chain())
          Address = member(std::move(Address), llvm::cast<FieldDecl>(Link));
        Steps.push_back(initialize(std::move(Address), Init->getInit()));
      } else if (Init->isDelegatingInitializer())
        Steps.push_back(initialize(self(), Init->getInit()));
      else if (const CXXRecordDecl *Class = Constructor->getParent();
               Init->isBaseInitializer() && Class->getNumVBases() == 0 &&
               !Class->isInvalidDecl() && !Class->isDependentContext())
        Steps.push_back(initialize(
            base(self(), Class, Init->getBaseClass()->getAsCXXRecordDecl()),
            Init->getInit()));
      else
        Steps.push_back(unknown(
            "the initializer of a virtual base or of a union's member"));
    }
  Node Body = statement(Source->getBody());
  if (Steps.empty() && Prologue.empty())
    return Body;
  Steps.insert(Steps.begin(), Node::make(Op::Block, {}, Prologue, 0, Captures));
  Steps.push_back(std::move(Body));
  return Node::block(std::move(Steps));
}

void FunctionLowering::checkType(QualType T, SourceLocation Where) {
  // Clang takes an unknown type for `int`; the real one may be narrower.
  for (const auto *Alias = T->getAs<TypedefType>(); Alias && T->isIntegerType();
       Alias = Alias->desugar()->getAs<TypedefType>()) {
    const TypedefNameDecl *D = Alias->getDecl();
    if (D->isInvalidDecl())
      Result.Gap = {"the type '" + D->getNameAsString() + "' does not parse",
                    Outer.Places.expanded(Where)};
  }
}

unsigned FunctionLowering::addVariable(const ValueDecl *D) {
  QualType T = D->getType();
  checkType(T, D->getLocation());
  Variable Added{D->getNameAsString(),
                 Outer.typeOf(T),
                 T->getContainedAutoType() != nullptr,
                 Outer.Places.expanded(D->getLocation()),
                 T.isRestrictQualified(),
                 T.isConstQualified()};
  if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    Added.IsWritten = Outer.isWritten(Variable);
    Added.Escapes = T->isReferenceType() ||
                    (Added.Ty.Is == Type::Record && !isDim3(T) &&
                     !isArrayOfIntegers(T) && !isListOfSizes(Variable)) ||
                    Outer.Code.Escaping.contains(Variable->getCanonicalDecl());
    Added.NeedsExactType |= isa_and_nonnull<InitListExpr>(Variable->getInit());
  }
  Added.IsFixed =
      T->isFunctionReferenceType() ||
      (!Added.IsWritten && (Added.Ty.Is != Type::Record || isDim3(T)));
  if (T->isPointerType())
    Added.ElementSize = Outer.typeOf(T->getPointeeType()).Size;
  Result.Variables.push_back(std::move(Added));
  return Variables[D] = Result.Variables.size() - 1;
}

Node FunctionLowering::temporary(Type Ty) {
  Result.Variables.push_back({"", Ty});
  return Node::local(Result.Variables.size() - 1);
}

Node FunctionLowering::self() {
  if (Initializing)
    return *Initializing;
  Node This = Node::load(Node::local(0), Type::pointer());
  if (!isLambdaCallOperator(Source))
    return This;
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *Captured = nullptr;
  llvm::cast<CXXMethodDecl>(Source)->getParent()->getCaptureFields(Fields,
                                                                   Captured);
  if (!Captured)
    return unknown("'this'", Type::pointer());
  Node Address = member(std::move(This), Captured);
  return Captured->getType()->isPointerType()
             ? Node::load(std::move(Address), Type::pointer())
             : Address;
}

Node FunctionLowering::member(Node Record, const FieldDecl *D) {
  if (D->isBitField() || D->isInvalidDecl() ||
      D->getParent()->isInvalidDecl() || D->getParent()->isDependentContext())
    return unknown("the field '" + D->getNameAsString() + "'", Type::pointer(),
                   {std::move(Record)});
  if (D->getParent()->isUnion())
    return Node::reinterpret(std::move(Record));
  return Node::field(std::move(Record), Context.getFieldOffset(D) / 8);
}

Node FunctionLowering::base(Node Record, const CXXRecordDecl *Derived,
                            const CXXRecordDecl *Base) {
  return Node::field(std::move(Record), Context.getASTRecordLayout(Derived)
                                            .getBaseClassOffset(Base)
                                            .getQuantity());
}

/// Where D is stored; for a reference, that holds a pointer.
Node FunctionLowering::variable(const VarDecl *D) {
  if (auto It = Variables.find(D); It != Variables.end())
    return Node::local(It->second);
  if (D->isInvalidDecl())
    return unknown("'" + D->getNameAsString() + "', which does not parse",
                   Type::pointer());
  return D->hasLocalStorage() && !isShared(D) ? captured(D) : global(D);
}

/// Whether a lambda around this code may hold a copy of what D refers to.
bool FunctionLowering::isCopiedReference(const VarDecl *D) const {
  if (!D->getType()->isReferenceType())
    return false;
  for (const FunctionDecl *In = Source; In && isLambdaCallOperator(In);
       In = functionAround(In)) {
    const CXXRecordDecl *Closure = llvm::cast<CXXMethodDecl>(In)->getParent();
    if (Closure->getLambdaCaptureDefault() == LCD_ByCopy ||
        llvm::any_of(Closure->captures(), [&](const LambdaCapture &Each) {
          return Each.getCaptureKind() == LCK_ByCopy &&
                 Each.getCapturedVar() == D;
        }))
      return true;
  }
  return false;
}

/// Whether a pragma, or a macro that is not known, may change D in the function
/// that declares it.
static bool mayChangeUnseen(UnitLowering &Outer, const VarDecl *D) {
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(D->getParentFunctionOrMethod());
  if (!Owner || D->getType().isConstQualified())
    return false;
  const Span Text = Outer.Places.expanded(Owner->getSourceRange());
  return (!D->getType()->isPointerType() &&
          llvm::any_of(Outer.Unseen.lostStatements(),
                       [&](const LostStatement &Lost) {
                         return Lost.reachesLocals() &&
                                Text.contains(Lost.Where);
                       })) ||
         llvm::any_of(findConstructs(Outer, Owner), [&](const Construct &Each) {
           return Each.Names.contains(D->getName());
         });
}

Node FunctionLowering::captured(const VarDecl *D) {
  bool IsFixed = D->isUsableInConstantExpressions(Context) ||
                 (Outer.Code.Launchers.contains(Source) &&
                  !Outer.isWritten(D) && !mayChangeUnseen(Outer, D));
  if (IsFixed && !isCopiedReference(D)) {
    // It holds what it was given, whenever the lambda runs.
    Node Address = Node::local(addVariable(D));
    if (D->getInit() && !isa<ParmVarDecl>(D)) {
      ++Borrowing;
      Node Init = initialize(Address, D->getInit());
      --Borrowing;
      Prologue.push_back(std::move(Init));
      if (!D->isUsableInConstantExpressions(Context))
        Prologue.push_back(unknown("the code between a variable and its use"));
    }
    return Address;
  }
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Fields;
  FieldDecl *This = nullptr;
  if (isLambdaCallOperator(Source) && !Borrowing)
    llvm::cast<CXXMethodDecl>(Source)->getParent()->getCaptureFields(Fields,
                                                                     This);
  const FieldDecl *Field = Fields.lookup(D);
  if (!Field)
    return unknown("'" + D->getNameAsString() + "'", Type::pointer());
  Node Address = member(Node::load(Node::local(0), Type::pointer()), Field);
  bool IsByReference = Field->getType()->isReferenceType();
  if (IsByReference == D->getType()->isReferenceType())
    return Address;
  if (IsByReference)
    return Node::load(std::move(Address), Type::pointer());
  Node Holder = temporary(Type::pointer());
  return Node::store(std::move(Holder), std::move(Address));
}

static bool isImmutable(QualType T) {
  const CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return T.isConstQualified() &&
         (!Class || (Class->hasDefinition() && !Class->hasMutableFields()));
}

Node FunctionLowering::global(const VarDecl *D) {
  if (isDeviceCode() && (D->hasAttr<AsmLabelAttr>() || D->hasAttr<AliasAttr>()))
    return unknown("'" + D->getNameAsString() +
                       "', which may be another variable,",
                   Type::pointer());
  bool IsOnDevice =
      !isImmutable(D->getType()) &&
      (D->hasAttr<CUDADeviceAttr>() || D->hasAttr<CUDAConstantAttr>() ||
       D->getType().getAddressSpace() == LangAS::opencl_global ||
       (D->isStaticLocal() && isDeviceCode()));
  const Expr *Init = D->getAnyInitializer();
  bool IsFixedShape =
      isDim3(D->getType()) && Init && !IsOnDevice && !D->isWeak() &&
      !Outer.isWritten(D) && !D->getPreviousDecl() &&
      !Outer.Unseen.isRedeclared(D->getName()) && Init->isEvaluatable(Context);
  if (IsFixedShape && D->getType().isConstQualified())
    return materialize(Init);
  if (IsFixedShape) {
    // Another file, or a template that a library instantiates, may assign to
    // it.
    Type Ty = Outer.typeOf(D->getType());
    Node Value =
        Node::make(Op::Setting, Ty, {expression(Init)}, 1, D->getName());
    return Node::store(temporary(Ty), std::move(Value));
  }

  Space In = isShared(D)                      ? Space::Shared
             : !IsOnDevice                    ? Space::Host
             : D->hasAttr<CUDAConstantAttr>() ? Space::Constant
                                              : Space::Device;
  // With its template arguments, since each instance has a place of its own.
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  // With C linkage, it is the same variable in every namespace.
  D->getNameForDiagnostic(Out, Context.getPrintingPolicy(),
                          /*Qualified=*/!D->isExternC());
  if (D->hasExternalStorage() && In == Space::Shared)
    Name = "dynamic shared memory";
  else if (D->isLocalVarDecl() && !D->hasExternalStorage())
    Name += "@" + std::to_string(D->getID());
  else if (In == Space::Host && D->getTemplateSpecializationKind())
    Name += "@" + std::to_string(D->getCanonicalDecl()->getID());
  // Two arguments may print alike, as local classes do.
  else if (D->getTemplateSpecializationKind())
    Outer.Mangler->mangleName(D, Out << '@');
  Node Address = Node::make(Op::Global, Type::pointer(), {}, int64_t(In), Name);
  if (In == Space::Shared)
    if (std::optional<Node> Bytes = sharedSize(D))
      Address.Kids = {*Bytes};
  return Address;
}

Node FunctionLowering::unknown(const llvm::Twine &What, Type Ty,
                               std::vector<Node> Kids) {
  return Node::make(Op::Unknown, Ty, std::move(Kids), 0, What.str());
}

Node FunctionLowering::placed(Node Lowered, const Stmt *S) {
  // The innermost text stands: `threadIdx.x`, not the parentheses around it.
  if (Lowered.Where)
    return Lowered;
  Span Exact = Outer.Places.exact(S->getSourceRange());
  Lowered.IsWritten = bool(Exact);
  Lowered.Where = Exact ? Exact : Outer.Places.expanded(S->getSourceRange());
  return Lowered;
}

} // namespace launchfix
