// Code that depends on a template's parameters, and launches that do or that
// have errors. Clang has left out their conversions, and whatever is lowered of
// them serves findings alone.

#include "Lower/Lowering.h"

using namespace clang;

namespace launchfix {

static constexpr Type Unsigned = Type::integer(4, false);
static constexpr Type Triple{Type::Record, false, 12};

bool hasKnownMeaning(const Expr *E) {
  if (E->containsErrors() || E->isTypeDependent())
    return false;
  if (!E->isInstantiationDependent())
    return true;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    return Variable && Variable->hasLocalStorage();
  }
  return (isa<ParenExpr, BinaryOperator, UnaryOperator, ConditionalOperator,
              CastExpr, MaterializeTemporaryExpr, ExprWithCleanups>(E) ||
          E->getStmtClass() == Stmt::CallExprClass ||
          (isa<CXXConstructExpr>(E) && isDim3(E->getType()))) &&
         llvm::none_of(E->children(), [](const Stmt *Operand) {
           return cast<Expr>(Operand)->isTypeDependent();
         });
}

/// The value of E as a Wanted, which is unknown unless both are alike.
Node FunctionLowering::unconverted(const Expr *E, Type Wanted) {
  if (!hasKnownMeaning(E)) {
    // To be read is not to escape.
    Node Value =
        isa<DeclRefExpr>(E) && !E->containsErrors()
            ? Node::make(Op::Compute, Wanted, {}, 0,
                         llvm::cast<DeclRefExpr>(E)->getDecl()->getName())
            : unrecognised(E);
    Value.Ty = Wanted;
    return Value;
  }
  Node Value =
      E->isGLValue() && !E->getType()->isArrayType() ? read(E) : expression(E);
  if (Value.Ty.isInteger() && Wanted.isInteger())
    return Node::convert(std::move(Value), Wanted);
  if (Value.Ty.Is == Wanted.Is && Value.Ty.Size == Wanted.Size)
    return Value;
  if (Value.Ty.isReal() && Wanted.isInteger())
    return Node::convert(std::move(Value), Wanted);
  return Node::make(Op::Compute, Wanted, {std::move(Value)}, 0, "converted");
}

Node FunctionLowering::sketch(const CUDAKernelCallExpr *E,
                              const FunctionDecl *Kernel) {
  std::vector<Node> Values;
  const CallExpr *Call = E->getConfig();
  llvm::ArrayRef Sizes =
      llvm::ArrayRef(Call->getArgs(), Call->getNumArgs()).take_back(4);
  for (const Expr *Size : Sizes.take_front(2)) {
    if (Size->isTypeDependent() || Size->getType()->isRecordType())
      Values.push_back(unconverted(Size, Triple));
    else
      Values.push_back(triple([&](unsigned Dimension) {
        return Dimension ? Node::constant(1, Unsigned)
                         : unconverted(Size, Unsigned);
      }));
  }
  for (auto [Index, Ty] :
       {std::pair(2u, Type::integer(8, false)), std::pair(3u, Type::pointer())})
    Values.push_back(Index < Sizes.size() ? unconverted(Sizes[Index], Ty)
                                          : Node::constant(0, Ty));
  for (auto [Index, Parameter] : llvm::enumerate(Kernel->parameters())) {
    Type Ty = Outer.typeOf(Parameter->getType());
    Values.push_back(Index < E->getNumArgs() ? unconverted(E->getArg(Index), Ty)
                                             : unknown("a default", Ty));
  }
  Outer.require(Kernel);
  Outer.Launches.emplace_back(E, Source);
  return Node::make(Op::Launch, {}, std::move(Values),
                    Outer.Launches.size() - 1);
}

} // namespace launchfix
