#include "Lower/LastingLocals.h"
#include "Lower/Lowering.h"
#include "Lower/SideEffects.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchfix {

/// The block in S of which Local's declaration is a statement; else null.
static const CompoundStmt *blockOf(const VarDecl *Local, const Stmt *S) {
  for (const Stmt *Kid : S->children()) {
    if (const auto *Own = dyn_cast_or_null<DeclStmt>(Kid);
        Own && llvm::is_contained(Own->decls(), Local))
      return dyn_cast<CompoundStmt>(S);
    if (const CompoundStmt *Block = Kid ? blockOf(Local, Kid) : nullptr)
      return Block;
  }
  return nullptr;
}

static bool isPlainlyDeclared(const VarDecl *Local, const Stmt *Body,
                              Spans &Places) {
  const CompoundStmt *Block = blockOf(Local, Body);
  const Span Name = Places.written(Local->getLocation());
  return Block && Places.text(Name) == Local->getName() &&
         Places.written(Block->getSourceRange()).contains(Name);
}

/// Whether S reads Local in text that no fix drops.
static bool isSurelyRead(const ValueDecl *Local, const Stmt *S) {
  auto Reads = [&](const Stmt *Part) {
    return Part && isSurelyRead(Local, Part);
  };
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return Name->getDecl() == Local;
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S))
    return Reads(Launch->getCallee()) ||
           llvm::any_of(Launch->arguments(), Reads);
  if (const auto *Store = dyn_cast<BinaryOperator>(S);
      Store && Store->isAssignmentOp() && isa<DeclRefExpr>(Store->getLHS()))
    return !mayDrop(Store->getRHS(), Local->getASTContext()) &&
           Reads(Store->getRHS());
  return llvm::any_of(S->children(), [&](const Stmt *Kid) {
    return Reads(Kid) &&
           !(isa<DeclStmt>(S) && mayDrop(Kid, Local->getASTContext()));
  });
}

/// Whether D is a constant or a function of the main file alone, with no use
/// in sight that is sure to stay.
static bool isLoneGlobal(const ValueDecl *D) {
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  if (!isa<VarDecl, FunctionDecl>(D) || D->isExternallyVisible() ||
      !D->getDeclContext()->isFileContext() ||
      !Sources.isInMainFile(D->getLocation()))
    return false;
  return llvm::none_of(
      D->getDeclContext()->noload_decls(), [&](const Decl *Each) {
        const FunctionDecl *User = Each->getAsFunction();
        return User && Sources.isInMainFile(User->getLocation()) &&
               User->doesThisDeclarationHaveABody() && User->getBody() &&
               isSurelyRead(D, User->getBody());
      });
}

/// Whether a lambda in S lists Local among its captures, and may lose each use.
static bool isOnlyCaptured(const VarDecl *Local, const Stmt *S) {
  if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(S))
    for (const LambdaCapture &Each : Lambda->explicit_captures())
      if (Each.capturesVariable() && Each.getCapturedVar() == Local &&
          !isSurelyRead(Local, Lambda->getBody()))
        return true;
  return S && llvm::any_of(S->children(), [&](const Stmt *Kid) {
           return isOnlyCaptured(Local, Kid);
         });
}

static bool needs(const Stmt *S, Spans &Places, bool IsInMacro,
                  llvm::SmallPtrSetImpl<const VarDecl *> &Seen) {
  if (!S)
    return false;
  const auto *Name = dyn_cast<DeclRefExpr>(S);
  if (!Name)
    return llvm::any_of(S->children(), [&](const Stmt *Kid) {
      return needs(Kid, Places, IsInMacro, Seen);
    });
  const auto *Local = dyn_cast<VarDecl>(Name->getDecl());
  const SourceManager &Sources =
      Name->getDecl()->getASTContext().getSourceManager();
  // No removal looks into a macro.
  const bool IsSpelledByMacro = Sources.getSpellingLoc(Name->getLocation()) !=
                                Sources.getFileLoc(Name->getLocation());
  const Stmt *Body =
      Local && Local->getParentFunctionOrMethod()
          ? cast<Decl>(Local->getParentFunctionOrMethod())->getBody()
          : nullptr;
  // Clang warns of a capture that is not used.
  if (Name->refersToEnclosingVariableOrCapture() && isOnlyCaptured(Local, Body))
    return true;
  if (!Local || !Local->isLocalVarDecl())
    return (IsInMacro || IsSpelledByMacro) && isLoneGlobal(Name->getDecl());
  if (IsInMacro && Sources.isMacroBodyExpansion(Name->getLocation()))
    return true;
  if (!Body || !Seen.insert(Local).second || isSurelyRead(Local, Body))
    return false;
  // A macro's argument stays in the text, though the macro may now ignore it.
  // One that goes takes its initializer with it.
  return IsInMacro || IsSpelledByMacro ||
         !isPlainlyDeclared(Local, Body, Places) ||
         needs(Local->getInit(), Places, /*IsInMacro=*/false, Seen);
}

bool needsLastingLocal(const Stmt *Size, Spans &Places, bool IsInMacro) {
  llvm::SmallPtrSet<const VarDecl *, 8> Seen;
  return needs(Size, Places, IsInMacro, Seen);
}

} // namespace launchfix
