// Lowers Clang's AST to a Unit. The AST goes no further than this folder.

#ifndef LAUNCHFIX_LOWER_LOWERING_H
#define LAUNCHFIX_LOWER_LOWERING_H

#include "IR/Unit.h"
#include "Lower/Gaps.h"
#include "Lower/IdentifyFunction.h"
#include "Lower/IdentifyOpenCl.h"
#include "Lower/SideEffects.h"
#include "Lower/Survey.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

namespace clang {
class MangleContext;
} // namespace clang

namespace launchfix {

/// What the lowering of all functions in a translation unit shares.
class UnitLowering {
public:
  UnitLowering(clang::ASTContext &Context, clang::Preprocessor &PP,
               Spans &Places, const Gaps &Unseen, const ParseLog &Log,
               Survey Code);
  ~UnitLowering();
  Unit run();

  /// The key of a function, which will be lowered in its turn.
  std::string require(const clang::FunctionDecl *D);
  Type typeOf(clang::QualType T) const;
  /// Says why Clang has no whole launch for Site.
  void explainLoss(LaunchSite &Site, bool IsInTemplate) const;
  bool isWritten(const clang::VarDecl *D) const {
    return Code.Written.contains(D->getCanonicalDecl());
  }

  clang::ASTContext &Context;
  clang::Preprocessor &PP;
  Spans &Places;
  const Gaps &Unseen;
  const ParseLog &Log;
  const Survey Code;
  std::unique_ptr<clang::MangleContext> Mangler;
  Unit Result;
  /// Where each name in an Op::Named or Op::Setting was declared.
  llvm::StringMap<clang::SourceLocation> Constants;
  /// For each of Result.Sites, the launch and the function that holds it.
  std::vector<std::pair<const clang::CallExpr *, const clang::FunctionDecl *>>
      Launches;

private:
  void addLostLaunches();
  void addLostEnqueues();

  llvm::MapVector<const clang::FunctionDecl *, std::string> Keys;
};

class FunctionLowering {
public:
  FunctionLowering(UnitLowering &Outer, const clang::FunctionDecl *Source)
      : Outer(Outer), Context(Outer.Context), Source(Source) {}

  // LowerFunction.cpp
  Function run(std::string Key);

private:
  Node body();
  /// Whether the function is declared to run on the device.
  bool isDeviceCode() const;
  unsigned addVariable(const clang::ValueDecl *D);
  Node temporary(Type Ty);
  Node variable(const clang::VarDecl *D);
  bool isCopiedReference(const clang::VarDecl *D) const;
  Node captured(const clang::VarDecl *D);
  Node global(const clang::VarDecl *D);
  std::optional<Node> sharedSize(const clang::VarDecl *D);
  Node self();
  Node member(Node Record, const clang::FieldDecl *D);
  Node base(Node Record, const clang::CXXRecordDecl *Derived,
            const clang::CXXRecordDecl *Base);
  Node unknown(const llvm::Twine &What, Type Ty = {},
               std::vector<Node> Kids = {});
  void checkType(clang::QualType T, clang::SourceLocation Where);
  Node placed(Node Lowered, const clang::Stmt *S);

  // LowerStmt.cpp
  Node statement(const clang::Stmt *S);
  bool isAssertion(const clang::Expr *E) const;
  Node assertion(const clang::Expr *E);
  Node bareStatement(const clang::Stmt *S);
  /// What Lower gives, then the destructors of the variables that it declares.
  Node scope(llvm::function_ref<Node()> Lower);
  Node compound(const clang::CompoundStmt *S);
  Node declare(const clang::VarDecl *D);
  Node branch(const clang::IfStmt *S);
  Node loop(const clang::Stmt *Variable, const clang::Expr *Test,
            const clang::Stmt *Body, const clang::Expr *Step);
  Node rangeLoop(const clang::CXXForRangeStmt *S);
  Node arrayLoop(const clang::CXXForRangeStmt *S, uint64_t Length);
  void raiseDoubts(std::vector<Node> &Steps, const Span &Before);

  // LowerExpr.cpp
  /// The address of a glvalue, or the value of a prvalue.
  Node expression(const clang::Expr *E);
  Node bareExpression(const clang::Expr *E);
  /// As a truth value, to which C does not convert it.
  Node condition(const clang::Expr *E);
  /// Value, which C++ would make of E, as C has it.
  Node asInC(Node Value, const clang::Expr *E);
  Node read(const clang::Expr *E);
  Node readBits(const clang::MemberExpr *E, const clang::FieldDecl *Field);
  Node reference(const clang::DeclRefExpr *E);
  Node access(const clang::MemberExpr *E);
  Node cast(const clang::CastExpr *E);
  Node unary(const clang::UnaryOperator *E);
  Node binary(const clang::BinaryOperator *E);
  Node arithmetic(clang::BinaryOperatorKind Operator, Node Left,
                  clang::QualType LeftType, Node Right,
                  clang::QualType RightType);
  Node update(const clang::Expr *Target, bool YieldsOldValue,
              llvm::function_ref<Node(Node)> Change,
              std::vector<Node> Steps = {});
  Node unrecognised(const clang::Expr *E);
  /// On the host, Code and then a doubt of each local that it assigns.
  Node withUnsureWrites(Node Code, bool IsValueUnsure = false);
  void runBounds(llvm::ArrayRef<const clang::Expr *> Bounds,
                 std::vector<Node> &Steps);
  /// Value, after any side effects of an operand that plays no part in it.
  Node after(const clang::Expr *Unused, Node Value);

  // LowerObject.cpp
  /// What Lower gives, then the destructors of the temporaries that it makes.
  Node fullExpression(llvm::function_ref<Node()> Lower);
  Node materialize(const clang::Expr *E);
  Node initialize(Node Address, const clang::Expr *E);
  Node initializeList(const Node &Address, const clang::InitListExpr *E);
  Node initializeArray(const Node &Address, const clang::InitListExpr *E);
  Node construct(Node Address, const clang::CXXConstructExpr *E);
  Node constructArray(const Node &Address, const clang::CXXConstructExpr *E);
  Node assign(const clang::Expr *Target, const clang::Expr *Value,
              const clang::CXXRecordDecl *Class);
  Node closure(const clang::LambdaExpr *E);

  // LowerAlgorithm.cpp
  /// A call to the library, as the loads and stores that it is defined to do.
  std::optional<Node> algorithm(const clang::CallExpr *E);
  Node copyBytes(const clang::CallExpr *E, bool IsCopy);
  Node swap(const clang::Expr *First, const clang::Expr *Second);
  std::optional<Node> extremum(const clang::CallExpr *E, Role Is);
  Node chosenAddress(const clang::CallExpr *E, Role Is);
  std::optional<Node> element(const clang::CallExpr *E);
  /// A read of Value, which Steps now computes once.
  Node keep(std::vector<Node> &Steps, Node Value);

  // LowerTorch.cpp
  std::optional<Node> torch(const clang::CallExpr *E);
  std::optional<Node> accessor(const clang::CallExpr *E);

  // LowerEnqueue.cpp
  std::optional<Node> openClHostCall(const clang::CallExpr *E);
  Node enqueue(const clang::CallExpr *E, const EnqueueCall &Call);
  Node setArgument(const clang::CallExpr *E);
  Node range(const clang::Expr *E);
  Node constructRange(const Node &Address,
                      llvm::ArrayRef<const clang::Expr *> Sizes);

  // LowerOpenClC.cpp
  void describeOpenClKernel();
  void tie(const llvm::Twine &Why, clang::SourceRange Where);
  Node openClBuiltin(const clang::CallExpr *E);
  std::optional<Node> workItem(const clang::CallExpr *E);
  std::optional<Node> vectorAccess(const clang::CallExpr *E);
  std::optional<Node> image(const clang::CallExpr *E);
  std::optional<Node> vectorExpression(const clang::Expr *E);
  Node lanes(const clang::ExtVectorElementExpr *E);

  // LowerSketch.cpp
  Node sketch(const clang::CUDAKernelCallExpr *E,
              const clang::FunctionDecl *Kernel);
  Node unconverted(const clang::Expr *E, Type Wanted);

  // LowerConstant.cpp
  std::optional<Node> literal(const clang::Expr *E);
  std::optional<Node> namedConstant(const clang::DeclRefExpr *E);
  std::optional<Node> templateParameter(const clang::Expr *E);
  Node nameAfterMacro(Node Value, const clang::Expr *E);

  // LowerHelper.cpp
  Node helperCall(const clang::CallExpr *E);
  Node helperArgument(const clang::Expr *E);

  // LowerCall.cpp
  Node call(const clang::CallExpr *E);
  Node launch(const clang::CUDAKernelCallExpr *E);
  Node directCall(const clang::CallExpr *E, const clang::FunctionDecl *Callee);
  Node observation(const clang::CallExpr *E, Type Ty);
  Node library(const clang::CallExpr *E, const clang::FunctionDecl *Callee);
  Node libraryCall(const clang::FunctionDecl *Callee, Role Is, Type Ty,
                   std::vector<Node> Arguments);
  std::optional<Node> group(const clang::CallExpr *E,
                            const clang::FunctionDecl *Callee);
  std::optional<Node> builtinVariable(const clang::Expr *E);
  Node triple(llvm::function_ref<Node(unsigned)> Component);
  std::vector<Node> arguments(const clang::CallExpr *E);

  UnitLowering &Outer;
  clang::ASTContext &Context;
  const clang::FunctionDecl *Source;
  Function Result;
  llvm::DenseMap<const clang::ValueDecl *, unsigned> Variables;
  /// Runs first in a lambda, to give its captures their values.
  std::vector<Node> Prologue;
  /// Above 0 while an initializer from outside the function is lowered.
  unsigned Borrowing = 0;
  /// Of the variables of the innermost scope.
  unsigned Destructors = 0;
  /// How many were lowered so far: temporaries with a destructor, labels, and
  /// cases of the innermost switch.
  unsigned Temporaries = 0, Labels = 0, Cases = 0;
  bool IsInHelperCall = false;
  /// The glvalue whose value is being read.
  const clang::Expr *Reading = nullptr;
  /// The expression whose value is not used.
  const clang::Expr *Discarded = nullptr;
  /// A place where code that is not seen may run.
  struct Doubt {
    unsigned Offset;
    /// Whether the code there may also write to numbers that do not escape.
    bool ReachesLocals = false;
  };
  /// The last is the next in the text.
  std::vector<Doubt> Doubts;
  llvm::DenseSet<const clang::Expr *> Unordered;
  bool IsInAssertion = false;
  /// What `this` is, while a default member initializer is lowered.
  std::optional<Node> Initializing;
};

// LowerExpr.cpp
/// The expression that E merely wraps, if any.
const clang::Expr *wrapped(const clang::Expr *E);

// LowerTorch.cpp
/// The sizes and strides of a packed accessor; none, if T is not one.
std::vector<Field> accessorFields(const UnitLowering &Outer, clang::QualType T,
                                  const Field &Whole);

// LowerSketch.cpp
/// Whether what E does is settled, though its operands' values may not be.
bool hasKnownMeaning(const clang::Expr *E);

// KernelAttributes.cpp
/// Objects to any attribute, on any declaration, that may fix a kernel's shape.
Objection checkAttributes(UnitLowering &Outer,
                          const clang::FunctionDecl *Kernel);

// LowerHelper.cpp
/// Whether launchfix.cuh declares D, which may be null.
bool isInHelper(const clang::Decl *D);
/// The `n / d` of `d ? n / d : 0` or `d > 0 ? n / d : 0`, which is how the
/// helper is given a kernel's quotient. Null for anything else.
const clang::Expr *testedQuotient(const clang::Expr *E,
                                  const clang::ASTContext &Context);

// DescribeLaunch.cpp
LaunchSite describeLaunch(UnitLowering &Outer,
                          const clang::CUDAKernelCallExpr *Launch,
                          const clang::FunctionDecl *Holder);
/// The grid, block, shared size and stream.
llvm::ArrayRef<const clang::Expr *>
configurationOf(const clang::CUDAKernelCallExpr *Launch);
/// Where `<<<` is in a file or in the body of a macro, whatever other macros it
/// is an argument of.
clang::SourceLocation chevronLevel(const clang::SourceManager &Sources,
                                   const clang::CUDAKernelCallExpr *Launch);
/// From `<<<` to `>>>`, as spelled.
Span chevronsOf(Spans &Places, const clang::CUDAKernelCallExpr *Launch);
/// Whether Holder is handed the kernel of its launch, or a pack of arguments,
/// and is only ever called by its name.
bool isWrapper(const clang::FunctionDecl *Holder,
               const clang::CUDAKernelCallExpr *Launch);

// LowerEnqueue.cpp
/// All but its kernel, which findFlows adds.
LaunchSite describeEnqueue(UnitLowering &Outer, const clang::CallExpr *E);

// FindFlows.cpp
/// Also gives each enqueue among the sites its kernel.
Flows findFlows(UnitLowering &Outer);

// GridCounts.cpp
struct GridCount {
  const clang::Expr *Value;
  /// Text that has this value in the launch.
  Span Where;
};
/// The integers that the grid is computed from, if a fix may need them.
std::vector<GridCount> findGridCounts(UnitLowering &Outer,
                                      const clang::CUDAKernelCallExpr *Launch,
                                      const clang::FunctionDecl *Holder);

// Fields.cpp
std::vector<Field> findFields(const UnitLowering &Outer, clang::QualType T);

// LaunchStatement.cpp
/// Where is the text of the launch, outside the body of any macro.
LaunchStatement describeStatement(UnitLowering &Outer,
                                  const clang::CUDAKernelCallExpr *Launch,
                                  const clang::FunctionDecl *Holder,
                                  const Span &Where);
/// Whether a `decltype` in D shows how Clang declares a built-in variable.
bool asksClangsType(const clang::FunctionDecl *D);

/// See Unit::OuterNames.
std::vector<std::string> findOuterNames(UnitLowering &Outer);

// NameKernel.cpp
/// An expression, valid in Holder, for just the function that is launched.
/// Written is the text before `<<<`.
std::string nameKernel(UnitLowering &Outer,
                       const clang::CUDAKernelCallExpr *Launch,
                       const clang::FunctionDecl *Holder,
                       llvm::StringRef Written);

// PlainDeclarations.cpp
std::vector<PlainDeclaration> findPlainDeclarations(UnitLowering &Outer);

/// The function that holds a lambda or a local class; null for any other.
inline const clang::FunctionDecl *functionAround(const clang::FunctionDecl *D) {
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(
      D->getParentFunctionOrMethod());
}

/// As Node::make, but the kids are moved and not copied.
template <class... Nodes> Node compose(Op Is, Type Ty, Nodes... Each) {
  Node Composed = Node::make(Is, Ty);
  (Composed.Kids.push_back(std::move(Each)), ...);
  return Composed;
}

} // namespace launchfix

#endif
