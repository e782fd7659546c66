#include "Lower/ArrayBounds.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchfix {

/// Those of a typedef ran where it was declared.
static llvm::SmallVector<const Expr *> boundsIn(QualType T) {
  llvm::SmallVector<const Expr *> Bounds;
  while (!T.isNull() && T->isVariablyModifiedType() &&
         !isa<TypedefType, DecltypeType, DeducedType>(T)) {
    if (const auto *Of = dyn_cast<TypeOfExprType>(T)) {
      Bounds.push_back(Of->getUnderlyingExpr());
      break;
    }
    if (const auto *Array = dyn_cast<VariableArrayType>(T);
        Array && Array->getSizeExpr())
      Bounds.push_back(Array->getSizeExpr());
    const QualType Bare = T->getLocallyUnqualifiedSingleStepDesugaredType();
    if (Bare.getTypePtr() != T.getTypePtr())
      T = Bare;
    else if (const auto *Array = dyn_cast<ArrayType>(T))
      T = Array->getElementType();
    else
      T = T->getPointeeType();
  }
  return Bounds;
}

llvm::SmallVector<const Expr *> boundsIn(const Decl *D) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    return boundsIn(Alias->getUnderlyingType());
  const auto *Variable = dyn_cast<VarDecl>(D);
  return boundsIn(Variable ? Variable->getType() : QualType());
}

llvm::SmallVector<const Expr *> boundsIn(const Expr *E) {
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
    return boundsIn(Cast->getTypeAsWritten());
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E)) {
    if (Size->isArgumentType())
      return boundsIn(Size->getArgumentType());
    if (Size->getTypeOfArgument()->isVariableArrayType())
      return {Size->getArgumentExpr()};
  }
  return boundsIn(isa<CompoundLiteralExpr, VAArgExpr>(E) ? E->getType()
                                                         : QualType());
}

} // namespace launchfix
