#include "Lower/OtherMeanings.h"
#include "Lower/IdentifyFunction.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchfix {
namespace {

enum class Side { Host, Device, Both };

Side sideOf(const Decl *D) {
  if (!D->hasAttr<CUDADeviceAttr>() && !D->hasAttr<CUDAGlobalAttr>())
    return Side::Host;
  return D->hasAttr<CUDAHostAttr>() ? Side::Both : Side::Device;
}

/// A call for which the compiler chose among overloads.
struct Choice {
  const FunctionDecl *Chosen;
  unsigned Arguments;
  SourceLocation Where;
  Side From;
  bool Runs;

  /// Clang drops the overloads of the other side before it chooses. nvcc may
  /// choose one, and accepts it if it is constexpr or the call never runs.
  bool overlooks(const FunctionDecl *Rival) const {
    const bool IsMethod = isa<CXXMethodDecl>(Chosen);
    return !declaresSameEntity(Rival, Chosen) && sideOf(Rival) != From &&
           sideOf(Rival) != sideOf(Chosen) && (Rival->isConstexpr() || !Runs) &&
           IsMethod == isa<CXXMethodDecl>(Rival) &&
           (!IsMethod || Rival->getParent()->Equals(Chosen->getParent())) &&
           Rival->getMinRequiredArguments() <= Arguments &&
           (Arguments <= Rival->getNumParams() || Rival->isVariadic());
  }
};

class Finder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Finder(Spans &Places) : Places(Places) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    const bool IsFunction = isa_and_nonnull<FunctionDecl>(D);
    llvm::SaveAndRestore Inside(IsInFunction, IsInFunction || IsFunction);
    llvm::SaveAndRestore On(From, IsFunction ? sideOf(D) : From);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool TraverseLambdaExpr(const LambdaExpr *E) override {
    llvm::SaveAndRestore Inside(IsInFunction, true);
    llvm::SaveAndRestore On(From, sideOf(E->getCallOperator()));
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(E);
  }
  bool
  TraverseUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    llvm::SaveAndRestore Inside(Runs, false);
    return ConstDynamicRecursiveASTVisitor::TraverseUnaryExprOrTypeTraitExpr(E);
  }
  bool TraverseCXXNoexceptExpr(const CXXNoexceptExpr *E) override {
    llvm::SaveAndRestore Inside(Runs, false);
    return ConstDynamicRecursiveASTVisitor::TraverseCXXNoexceptExpr(E);
  }
  bool TraverseDecltypeTypeLoc(DecltypeTypeLoc T, bool Qualifier) override {
    llvm::SaveAndRestore Inside(Runs, false);
    return ConstDynamicRecursiveASTVisitor::TraverseDecltypeTypeLoc(T,
                                                                    Qualifier);
  }

  bool VisitFunctionDecl(const FunctionDecl *D) override {
    if (sideOf(D) != Side::Both && !D->hasAttr<CUDAGlobalAttr>() &&
        !D->isDefaulted())
      OneSided[D->getDeclName()].push_back(D);
    return true;
  }

  bool VisitCallExpr(const CallExpr *E) override {
    if (E->getBuiltinCallee() == clang::Builtin::BI__builtin_constant_p)
      note(E->getExprLoc(), "nvcc may answer __builtin_constant_p otherwise");
    const FunctionDecl *Callee = E->getDirectCallee();
    const bool HasObject =
        isa<CXXOperatorCallExpr>(E) && isa_and_nonnull<CXXMethodDecl>(Callee);
    choose(Callee, E->getNumArgs() - HasObject, E);
    return true;
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *E) override {
    if (!E->getConstructor()->isCopyOrMoveConstructor())
      choose(E->getConstructor(), E->getNumArgs(), E);
    return true;
  }

  // A field of a built-in variable, and its conversion, mean the same to both.
  bool VisitMSPropertyRefExpr(const MSPropertyRefExpr *E) override {
    const Expr *Base = E->getBaseExpr();
    const auto *Shared = dyn_cast<OpaqueValueExpr>(Base);
    Plain.insert(
        (Shared ? Shared->getSourceExpr() : Base)->IgnoreParenImpCasts());
    return true;
  }
  bool VisitMemberExpr(const MemberExpr *E) override {
    if (isBuiltinVariable(E->getBase()))
      Plain.insert(E->getBase()->IgnoreParenImpCasts());
    return true;
  }
  /// The lowering of a kernel sees to the uses that run.
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    if ((!Runs || !IsInFunction) && isBuiltinVariable(E) && !Plain.contains(E))
      note(E->getExprLoc(),
           "this use of a built-in variable depends on its type");
    return true;
  }

  std::vector<Refusal> finish() {
    for (const Choice &Each : Choices)
      if (auto Rivals = OneSided.find(Each.Chosen->getDeclName());
          Rivals != OneSided.end() &&
          llvm::any_of(Rivals->second, [&](const FunctionDecl *Rival) {
            return Each.overlooks(Rival);
          }))
        note(Each.Where,
             "nvcc may choose an overload of '" +
                 Each.Chosen->getNameAsString() +
                 "' that is for the other side; rename one of them");
    return std::move(Found);
  }

private:
  static bool isBuiltinVariable(const Expr *E) {
    return !E->getType().isNull() &&
           standardClassName(E->getType()).starts_with("__cuda_builtin_");
  }

  void choose(const FunctionDecl *Callee, unsigned Arguments, const Expr *E) {
    if (Callee && !Callee->hasAttr<CUDAGlobalAttr>())
      Choices.push_back({Callee, Arguments, E->getExprLoc(), From, Runs});
  }

  void note(SourceLocation Where, std::string Message) {
    if (Places.isUserCode(Where))
      Found.push_back({std::move(Message), Places.expanded(Where)});
  }

  Spans &Places;
  Side From = Side::Host;
  bool Runs = true, IsInFunction = false;
  llvm::DenseMap<DeclarationName, std::vector<const FunctionDecl *>> OneSided;
  std::vector<Choice> Choices;
  llvm::DenseSet<const Expr *> Plain;
  std::vector<Refusal> Found;
};

} // namespace

std::vector<Refusal> findOtherMeanings(ASTContext &Context, Spans &Places) {
  Finder Search(Places);
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (Places.isUserCode(D->getLocation()))
      Search.TraverseDecl(D);
  return Search.finish();
}

} // namespace launchfix
