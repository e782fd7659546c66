#include "Lower/OtherVersions.h"
#include "Lower/SideEffects.h"
#include "Source/Tokens.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchfix {
namespace {

bool allParts(const Stmt *S, llvm::function_ref<bool(const Stmt *)> Test) {
  if (const auto *Default = dyn_cast_or_null<CXXDefaultArgExpr>(S))
    return Test(S) && allParts(Default->getExpr(), Test);
  return !S || (Test(S) && llvm::all_of(S->children(), [&](const Stmt *Kid) {
                  return allParts(Kid, Test);
                }));
}

/// Follows the code at Use to all that it names. Each test is true if every
/// build has just what this one has, but for the values of numbers.
class SoleVersion {
public:
  SoleVersion(UnitLowering &Outer, const Span &Use) : Outer(Outer), Use(Use) {}

  bool ofText(const Span &Text) const {
    return !Outer.Unseen.within(Text) &&
           !Outer.Unseen.hasUncertainMacro(Text) &&
           llvm::none_of(tokenize(Outer.Places.text(Text)),
                         [&](const Token &T) {
                           return Outer.Unseen.mayGainMeaning(T.Text);
                         }) &&
           llvm::none_of(Outer.Result.Preprocessed.Fixed,
                         [&](const FixedSetting &Each) {
                           return Text.contains(Each.Where);
                         });
  }

  bool ofCode(const Stmt *Code) {
    return allParts(Code, [&](const Stmt *S) {
      if (const auto *E = dyn_cast<Expr>(S); E && !ofType(E->getType()))
        return false;
      if (const auto *Locals = dyn_cast<DeclStmt>(S))
        return llvm::all_of(Locals->decls(), [&](const Decl *D) {
          return !isa<NamedDecl>(D) || ofName(cast<NamedDecl>(D));
        });
      if (const auto *Member = dyn_cast<MemberExpr>(S))
        return ofName(Member->getMemberDecl());
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      return !Name || ofName(Name->getDecl());
    });
  }

  bool ofBody(const FunctionDecl *D) {
    if (!D || !D->hasBody(D) || !Outer.Places.isUserCode(D->getLocation()) ||
        !Bodies.insert(D).second)
      return true;
    const Span Text = textOf(D->getBody()->getSourceRange());
    llvm::SaveAndRestore Inside(Use, Text);
    return ofText(Text) && ofCode(D->getBody());
  }

private:
  Span textOf(SourceRange Tokens) const {
    return Outer.Places.expanded(Tokens);
  }

  bool ofType(QualType T) {
    if (T.isNull())
      return true;
    if (const auto *Alias = T->getAs<TypedefType>())
      return ofName(Alias->getDecl()) && ofType(Alias->desugar());
    if (const TagDecl *Tag = T->getAsTagDecl())
      return ofName(Tag);
    return ofType(T->getPointeeType());
  }

  bool ofName(const NamedDecl *D) {
    if (!Outer.Places.isUserCode(D->getLocation()) || !Names.insert(D).second)
      return true;
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      return ofFunction(Function);
    if (const auto *Tag = dyn_cast<TagDecl>(D))
      return isAlwaysThere(D) &&
             ofText(
                 textOf({Tag->getBeginLoc(), Tag->getBraceRange().getBegin()}));
    const auto *Value = dyn_cast<ValueDecl>(D);
    if (!Value)
      return isAlwaysThere(D) && ofText(textOf(D->getSourceRange()));
    // Each branch may give a constant its own number.
    if ((!isAlwaysThere(D) &&
         !(Value->getType()->isArithmeticType() && D->getIdentifier() &&
           Outer.Unseen.isRedeclared(D->getName()))) ||
        !ofText(textOf({D->getBeginLoc(), D->getLocation()})) ||
        !ofType(Value->getType()))
      return false;
    // A variable may go in its turn, once this use of it has.
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || !Variable->hasInit() ||
        !mayDrop(Variable->getInit(), Outer.Context))
      return true;
    llvm::SaveAndRestore Inside(Use, textOf(D->getSourceRange()));
    return ofText(Use) && ofCode(Variable->getInit());
  }

  bool ofFunction(const FunctionDecl *D) {
    // A conditional `using` or alias could lead to one in another namespace.
    auto IsRival = [&](const FunctionDecl *Other) {
      return Other->getDeclName() == D->getDeclName() &&
             Other->getDeclContext()->isFileContext() &&
             D->getDeclContext()->isFileContext() &&
             !Other->getDeclContext()->Equals(D->getDeclContext());
    };
    return llvm::all_of(D->redecls(),
                        [&](const FunctionDecl *Each) {
                          return isAlwaysThere(Each) &&
                                 ofText(textOf(Each->getSourceRange()));
                        }) &&
           llvm::none_of(Outer.Code.Functions, IsRival) && ofBody(D);
  }

  bool isAlwaysThere(const Decl *D) const {
    return Outer.Unseen.isCompiledWith(textOf(D->getLocation()), Use);
  }

  UnitLowering &Outer;
  Span Use;
  llvm::DenseSet<const Decl *> Names, Bodies;
};

} // namespace

void OtherVersions::addInstancesOf(const FunctionDecl *D) {
  const FunctionDecl *Pattern = D->getTemplateInstantiationPattern();
  auto KeepsAll = [](const Stmt *S) {
    return !isa<IfStmt>(S) || !cast<IfStmt>(S)->isConstexpr();
  };
  if (!Pattern || !Patterns.insert(Pattern).second ||
      allParts(Pattern->getBody(), KeepsAll))
    return;
  allParts(Pattern->getBody(), [&](const Stmt *S) {
    if (const auto *E = dyn_cast<Expr>(S); E && E->isTypeDependent())
      Dependent.insert(Outer.Places.expanded(E->getBeginLoc()).atBegin());
    return true;
  });
}

bool OtherVersions::isSameInAllInstances(const Span &Where) const {
  const auto First = Dependent.lower_bound(Where.atBegin());
  return First == Dependent.end() || !Where.contains(*First);
}

bool OtherVersions::isPlainDeclaration(const Span &Where,
                                       const Expr *Init) const {
  SoleVersion Sole(Outer, Where);
  return isSameInAllInstances(Where) &&
         !Outer.Unseen.hasUncertainMacro(Where) &&
         allParts(Init, [&](const Stmt *S) {
           const auto *Call = dyn_cast<CallExpr>(S);
           return !Call || Sole.ofBody(Call->getDirectCallee());
         });
}

bool OtherVersions::isPlainStatement(const Span &Where,
                                     const Stmt *Code) const {
  SoleVersion Sole(Outer, Where);
  return isSameInAllInstances(Where) && Sole.ofText(Where) && Sole.ofCode(Code);
}

} // namespace launchfix
