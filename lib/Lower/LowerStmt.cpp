// Statements.

#include "IR/Elision.h"
#include "Lower/ArrayBounds.h"
#include "Lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchfix {

/// A loop may be lowered inside a scope of its own.
static void markHinted(Node &N) {
  if (N.Is == Op::Loop)
    N.Text = "hinted";
  else
    llvm::for_each(N.Kids, markHinted);
}

static constexpr llvm::StringLiteral Unparsed = "code that was not analysed";

static Node step(Op Is) { return Node::make(Is, {}); }

template <class... Nodes> static Node compose(Op Is, Nodes... Each) {
  Node Composed = step(Is);
  (Composed.Kids.push_back(std::move(Each)), ...);
  return Composed;
}

static bool onlyBreaks(const Node &N) {
  return N.Is == Op::Break ||
         (N.Is == Op::Block && N.Kids.size() == 1 && onlyBreaks(N[0]));
}

/// Makes `while (true) { if (c) break; ... }` into `while (!c) { ... }`.
static Node hoistTest(Node Loop) {
  const Node &Test = ignoreConversions(Loop[1]);
  std::vector<Node> &Body = Loop.Kids[2].Kids;
  if (Test.Is != Op::Constant || Test.Number != 1 || Loop[2].Is != Op::Block ||
      Body.empty() || Body[0].Is != Op::Choose || !onlyBreaks(Body[0][1]) ||
      Body[0][2].Is != Op::Block || !Body[0][2].Kids.empty())
    return Loop;
  Loop.Kids[1] = Node::make(Op::Not, Type::boolean(), {Body[0][0]});
  Body.erase(Body.begin());
  return Loop;
}

bool FunctionLowering::isAssertion(const Expr *E) const {
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation Where = E->getBeginLoc();
  return !IsInAssertion && Where.isMacroID() && !E->getType().isNull() &&
         E->getType()->isVoidType() &&
         Sources.isInSystemHeader(Sources.getSpellingLoc(Where)) &&
         Outer.PP.getImmediateMacroName(Where) == "assert";
}

/// An assertion that may or may not run, which covers the builds with and
/// without NDEBUG in one parse.
Node FunctionLowering::assertion(const Expr *E) {
  llvm::SaveAndRestore Inside(IsInAssertion, true);
  Node IsOn = Node::make(Op::Setting, Type::boolean(),
                         {Node::constant(1, Type::boolean())}, 0, "!NDEBUG");
  return compose(Op::Choose, std::move(IsOn), expression(E), step(Op::Block));
}

Node FunctionLowering::statement(const Stmt *S) {
  if (!S)
    return step(Op::Block);
  if (const auto *E = dyn_cast<Expr>(S)) {
    llvm::SaveAndRestore Unused(Discarded, E->IgnoreParens());
    return expression(E);
  }
  if (!isa<IfStmt, SwitchStmt, ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S))
    return placed(bareStatement(S), S);
  unsigned Entries = Labels + Cases;
  Node Control = scope([&] { return placed(bareStatement(S), S); });
  if (Labels + Cases == Entries)
    return Control;
  // A jump may enter a branch that the condition rules out.
  return compose(Op::Block, std::move(Control), placed(step(Op::Arrive), S));
}

Node FunctionLowering::scope(llvm::function_ref<Node()> Lower) {
  unsigned Outside = std::exchange(Destructors, 0);
  Node Inner = Lower();
  if (!std::exchange(Destructors, Outside))
    return Inner;
  Result.HasDestructors = true;
  Node End = unknown("a destructor");
  End.Where = Inner.Where;
  return compose(Op::Block, std::move(Inner), std::move(End));
}

/// The local variable that a constructor copies into a returned Value, unless
/// the compiler leaves that out; else null.
static const Expr *elidableCopy(const Expr *Value) {
  while (const Expr *Inner = wrapped(Value))
    Value = Inner;
  const auto *Copy = dyn_cast<CXXConstructExpr>(Value);
  if (!Copy || Copy->getNumArgs() == 0 || Copy->getConstructor()->isTrivial() ||
      Copy->getParenOrBraceRange().isValid())
    return nullptr;
  const auto *Name =
      dyn_cast<DeclRefExpr>(Copy->getArg(0)->IgnoreParenImpCasts());
  const auto *Local = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Local && Local->hasLocalStorage() && !isa<ParmVarDecl>(Local) &&
                 ASTContext::hasSameUnqualifiedType(Local->getType(),
                                                    Copy->getType())
             ? Name
             : nullptr;
}

Node FunctionLowering::bareStatement(const Stmt *S) {
  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return step(Op::Block);
  case Stmt::CompoundStmtClass:
    return scope(
        [&] { return placed(compound(llvm::cast<CompoundStmt>(S)), S); });
  case Stmt::AttributedStmtClass: {
    const auto *Marked = llvm::cast<AttributedStmt>(S);
    Node Inner = statement(Marked->getSubStmt());
    if (llvm::any_of(Marked->getAttrs(), llvm::IsaPred<LoopHintAttr>))
      markHinted(Inner);
    if (llvm::all_of(Marked->getAttrs(),
                     llvm::IsaPred<LoopHintAttr, OpenCLUnrollHintAttr,
                                   LikelyAttr, UnlikelyAttr, FallThroughAttr>))
      return Inner;
    return compose(Op::Block, placed(unknown("this attribute"), S),
                   std::move(Inner));
  }
  case Stmt::DeclStmtClass: {
    Node Steps = step(Op::Block);
    for (const Decl *D : llvm::cast<DeclStmt>(S)->decls()) {
      runBounds(boundsIn(D), Steps.Kids);
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        Steps.Kids.push_back(declare(Variable));
    }
    return Steps;
  }
  case Stmt::IfStmtClass:
    return branch(llvm::cast<IfStmt>(S));
  case Stmt::ForStmtClass: {
    const auto *For = llvm::cast<ForStmt>(S);
    Node Start = statement(For->getInit());
    Node Loop = loop(For->getConditionVariableDeclStmt(), For->getCond(),
                     For->getBody(), For->getInc());
    Loop.Kids[0] = std::move(Start);
    return hoistTest(std::move(Loop));
  }
  case Stmt::WhileStmtClass: {
    const auto *While = llvm::cast<WhileStmt>(S);
    return hoistTest(loop(While->getConditionVariableDeclStmt(),
                          While->getCond(), While->getBody(), nullptr));
  }
  case Stmt::DoStmtClass: {
    const auto *Do = llvm::cast<DoStmt>(S);
    Node Loop = loop(nullptr, Do->getCond(), Do->getBody(), nullptr);
    Loop.Number = 1;
    return Loop;
  }
  case Stmt::CXXForRangeStmtClass:
    return rangeLoop(llvm::cast<CXXForRangeStmt>(S));
  case Stmt::SwitchStmtClass: {
    const auto *Switch = llvm::cast<SwitchStmt>(S);
    Node Init = statement(Switch->getInit());
    Node Variable = statement(Switch->getConditionVariableDeclStmt());
    Node Value = expression(Switch->getCond());
    llvm::SaveAndRestore Outside(Cases);
    Node Body = statement(Switch->getBody());
    // What does not parse may be the label of a case.
    for (Node &Each : Body.Kids)
      if (Each.Is == Op::Unknown && Each.Text == Unparsed)
        Each = compose(Op::Block, step(Op::Case), std::move(Each));
    return compose(Op::Block, std::move(Init), std::move(Variable),
                   compose(Op::Switch, std::move(Value), std::move(Body)));
  }
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    ++Cases;
    return compose(
        Op::Block,
        Node::make(Op::Case, {}, {}, 0, isa<DefaultStmt>(S) ? "default" : ""),
        statement(llvm::cast<SwitchCase>(S)->getSubStmt()));
  case Stmt::BreakStmtClass:
    return step(Op::Break);
  case Stmt::ContinueStmtClass:
    return step(Op::Continue);
  case Stmt::ReturnStmtClass: {
    const Expr *Value = llvm::cast<ReturnStmt>(S)->getRetValue();
    if (!Value)
      return step(Op::Return);
    Node Returned = expression(Value);
    if (const Expr *Local = isDeviceCode() ? elidableCopy(Value) : nullptr) {
      const Type Ty = Returned.Ty;
      Returned = compose(
          Op::Choose, Node::make(Op::Compute, Type::boolean(), {}, 0, Elided),
          read(Local), std::move(Returned));
      Returned.Ty = Ty;
    }
    return compose(Op::Return, std::move(Returned));
  }
  case Stmt::GotoStmtClass:
    return compose(Op::Block, placed(unknown("'goto'"), S), step(Op::Leave));
  case Stmt::LabelStmtClass:
    ++Labels;
    return compose(Op::Block, placed(step(Op::Arrive), S),
                   statement(llvm::cast<LabelStmt>(S)->getSubStmt()));
  case Stmt::CXXTryStmtClass: {
    const auto *Try = llvm::cast<CXXTryStmt>(S);
    Node Steps = compose(Op::Block, statement(Try->getTryBlock()));
    for (unsigned Index = 0; Index < Try->getNumHandlers(); ++Index) {
      Steps.Kids.push_back(step(Op::Arrive));
      Steps.Kids.push_back(
          statement(Try->getHandler(Index)->getHandlerBlock()));
    }
    Steps.Kids.push_back(step(Op::Arrive));
    return Steps;
  }
  default: {
    Node Unknown =
        unknown(isa<AsmStmt>(S) ? "inline assembly" : "this kind of statement");
    for (const Stmt *Child : S->children())
      Unknown.Kids.push_back(withUnsureWrites(statement(Child)));
    return Unknown;
  }
  }
}

void FunctionLowering::raiseDoubts(std::vector<Node> &Steps,
                                   const Span &Before) {
  for (; !Doubts.empty() && Before.File == Result.Where.File &&
         Doubts.back().Offset <= Before.Begin;
       Doubts.pop_back()) {
    Steps.push_back(unknown(Unparsed));
    for (auto [Index, Declared] : llvm::enumerate(Result.Variables))
      if (Doubts.back().ReachesLocals && !Declared.isTemporary() &&
          !Declared.IsConst && !Declared.Ty.isPointer())
        Steps.push_back(Node::make(Op::Doubt, {}, {}, Index));
  }
}

Node FunctionLowering::compound(const CompoundStmt *S) {
  Node Steps = step(Op::Block);
  for (const Stmt *Child : S->body()) {
    raiseDoubts(Steps.Kids, Outer.Places.expanded(Child->getBeginLoc()));
    Steps.Kids.push_back(statement(Child));
  }
  raiseDoubts(Steps.Kids, Outer.Places.expanded(S->getRBracLoc()));
  return Steps;
}

Node FunctionLowering::declare(const VarDecl *D) {
  if (isShared(D) && Context.getLangOpts().OpenCL)
    tie("the work-items of a group share this __local memory",
        D->getLocation());
  if (isShared(D) || !D->hasLocalStorage())
    return D->getInit() && freedomOf(D->getInit(), Context).hasSideEffects() &&
                   !isShared(D)
               ? withUnsureWrites(
                     unknown("the initializer of a static variable", {},
                             {expression(D->getInit())}))
               : step(Op::Block);
  unsigned Index = addVariable(D);
  Node Steps = compose(Op::Block, Node::make(Op::Declare, {}, {}, Index));
  if (!D->isInvalidDecl() &&
      (D->needsDestruction(Context) || D->hasAttr<CleanupAttr>())) {
    ++Destructors;
    // A jump may pass the end of the scope.
    if (isDeviceCode())
      Steps.Kids.push_back(unknown("a destructor"));
  }
  if (D->getInit())
    Steps.Kids.push_back(initialize(Node::local(Index), D->getInit()));
  // Each binding to a tuple calls its `get`, whether or not it is used.
  if (const auto *Parts = dyn_cast<DecompositionDecl>(D))
    for (const BindingDecl *Each : Parts->bindings())
      if (Each->getHoldingVar() && isDeviceCode())
        Steps.Kids.push_back(unknown("a binding to a tuple"));
  Steps.Where = Outer.Places.expanded(D->getSourceRange());
  return Steps;
}

Node FunctionLowering::branch(const IfStmt *S) {
  if (!S->getCond())
    return unknown("'if consteval'");
  Node Init = statement(S->getInit());
  Node Variable = statement(S->getConditionVariableDeclStmt());
  Node Condition = condition(S->getCond());
  // An instantiation lacks the branch that another value would choose.
  bool IsOneSided = false;
  if (S->isConstexpr() && Source->isTemplateInstantiation())
    forEachNode(Condition,
                [&](const Node &N) { IsOneSided |= N.Is == Op::Setting; });
  if (IsOneSided)
    Result.Gap = {"another build could take the other branch of this 'if "
                  "constexpr'",
                  Outer.Places.expanded(S->getIfLoc())};
  Node Then = statement(S->getThen());
  Node Choice = compose(Op::Choose, std::move(Condition), std::move(Then),
                        statement(S->getElse()));
  if (IsOneSided) {
    Choice = compose(Op::Block, std::move(Choice), unknown("the other branch"));
    for (size_t Index = 0; Index < Result.Variables.size(); ++Index)
      Choice.Kids.push_back(Node::make(Op::Doubt, {}, {}, Index));
  }
  if (!S->getInit() && !S->getConditionVariable())
    return Choice;
  return compose(Op::Block, std::move(Init), std::move(Variable),
                 placed(std::move(Choice), S));
}

Node FunctionLowering::loop(const Stmt *Variable, const Expr *Test,
                            const Stmt *Body, const Expr *Step) {
  Node Declared = scope([&] { return statement(Variable); });
  Node Condition = Test ? condition(Test) : Node::constant(1, Type::boolean());
  if (Variable)
    Condition = Node::block({std::move(Declared), std::move(Condition)});
  Node Next = statement(Step);
  return compose(Op::Loop, step(Op::Block), std::move(Condition),
                 statement(Body), std::move(Next));
}

/// The number of elements of an array or a std::array.
static std::optional<uint64_t> lengthOf(QualType T) {
  if (const auto *Array =
          dyn_cast_or_null<ConstantArrayType>(T->getAsArrayTypeUnsafe()))
    return Array->getZExtSize();
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  if (Class && standardClassName(T) == "array")
    return Class->getTemplateArgs()[1].getAsIntegral().getZExtValue();
  return std::nullopt;
}

/// The range, or for a list in braces the array behind it.
static const Expr *elementsOf(const CXXForRangeStmt *S) {
  const auto *List =
      dyn_cast<CXXStdInitializerListExpr>(S->getRangeInit()->IgnoreImplicit());
  return List ? List->getSubExpr() : S->getRangeInit();
}

/// It counts the elements, since an address that a loop moves is not followed.
Node FunctionLowering::arrayLoop(const CXXForRangeStmt *S, uint64_t Length) {
  const auto *Range = llvm::cast<VarDecl>(S->getRangeStmt()->getSingleDecl());
  const auto *Cursor = llvm::cast<VarDecl>(S->getBeginStmt()->getSingleDecl());
  Node Start = compose(Op::Block, statement(S->getInit()));
  const bool IsList = elementsOf(S) != S->getRangeInit();
  if (!IsList)
    Start.Kids.push_back(statement(S->getRangeStmt()));
  const Node First = IsList ? keep(Start.Kids, expression(elementsOf(S)))
                            : Node::load(variable(Range), Type::pointer());
  const Node Done = keep(Start.Kids, Node::constant(0));
  Node Body = compose(
      Op::Block,
      Node::store(
          Node::local(addVariable(Cursor)),
          Node::make(Op::Offset, Type::pointer(), {First, Done},
                     Outer.typeOf(Cursor->getType()->getPointeeType()).Size)));
  Body.Kids.push_back(scope([&] { return statement(S->getLoopVarStmt()); }));
  Body.Kids.push_back(statement(S->getBody()));
  return compose(
      Op::Loop, std::move(Start),
      Node::binary(Op::Less, Done, Node::constant(Length)), std::move(Body),
      Node::store(Done[0], Node::binary(Op::Add, Done, Node::constant(1))));
}

Node FunctionLowering::rangeLoop(const CXXForRangeStmt *S) {
  if (isDeviceCode() && S->getInc() && S->getInc()->getType()->isPointerType())
    if (std::optional<uint64_t> Length = lengthOf(elementsOf(S)->getType()))
      return arrayLoop(S, *Length);
  Node Start = step(Op::Block);
  for (const Stmt *Part : std::initializer_list<const Stmt *>{
           S->getInit(), S->getRangeStmt(), S->getBeginStmt(), S->getEndStmt()})
    Start.Kids.push_back(statement(Part));
  Node Element = scope([&] { return statement(S->getLoopVarStmt()); });
  Node Loop = loop(nullptr, S->getCond(), S->getBody(), S->getInc());
  Loop.Kids[0] = std::move(Start);
  if (!S->getCond())
    Loop.Kids[1] = unknown("the end of this range", Type::boolean());
  Loop.Kids[2] =
      compose(Op::Block, std::move(Element), std::move(Loop.Kids[2]));
  return Loop;
}

} // namespace launchfix
