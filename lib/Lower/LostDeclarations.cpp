#include "Lower/LostDeclarations.h"
#include "Lower/IdentifyFunction.h"
#include "Source/Tokens.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include <climits>

using namespace clang;

namespace launchfix {

/// Whether Name stands after a type, or is a whole argument of a macro.
static bool mayDeclare(llvm::ArrayRef<Token> Tokens, llvm::StringRef Name,
                       bool IsMacro) {
  int Depth = 0;
  for (size_t At = 1; At + 1 < Tokens.size(); ++At) {
    const Token &Before = Tokens[At - 1], &Next = Tokens[At + 1];
    Depth += (Before == "(") - (Before == ")");
    if (Tokens[At] != Name)
      continue;
    const bool IsListed = llvm::is_contained({"(", ","}, Before.Text) &&
                          llvm::is_contained({",", ")"}, Next.Text);
    const bool FollowsType =
        Before.Is == Token::Word ||
        llvm::is_contained({">", ">>", "::"}, Before.Text) ||
        (llvm::is_contained({"*", "&", "&&", ","}, Before.Text) &&
         llvm::is_contained({"=", "{", "(", ":"}, Next.Text));
    if (FollowsType || (IsListed && Depth == (IsMacro ? 1 : 0)))
      return true;
  }
  return false;
}

namespace {

enum class Hiding : uint8_t {
  None,
  /// A macro that is not known may declare any name.
  Conceivable,
  Likely,
};

struct Search {
  /// The text of a function or a class.
  void read(const Span &Text, bool IsClass) {
    for (const LostStatement &Lost : Unseen.lostStatements()) {
      if (!Text.contains(Lost.Error.Where) ||
          (!IsClass &&
           (Lost.Where.Begin > Use.Begin || Lost.Where.Begin < From)))
        continue;
      if (mayDeclare(tokenize(Places.text(Lost.Where)), Name,
                     Lost.MayNameAnything))
        Found = Hiding::Likely;
      else if (Lost.MayNameAnything)
        Found = std::max(Found, Hiding::Conceivable);
    }
  }

  void readHead(SourceLocation First, SourceLocation Brace) {
    if (Unseen.errorWithin(Places.expanded({First, Brace})))
      Found = Hiding::Likely;
  }

  void readClass(const CXXRecordDecl *Class) {
    Class = Class ? Class->getDefinition() : nullptr;
    if (!Class || Class->isLambda() || !Places.isUserCode(Class->getLocation()))
      return;
    const CXXRecordDecl *Text = Class->getTemplateInstantiationPattern();
    Text = Text ? Text : Class;
    readHead(Text->getBeginLoc(), Text->getBraceRange().getBegin());
    read(Places.expanded(Text->getBraceRange()), /*IsClass=*/true);
    for (const CXXBaseSpecifier &Base : Class->bases())
      readClass(Base.getType()->getAsCXXRecordDecl());
  }

  void readFunction(const FunctionDecl *D) {
    // A macro such as TEST_F makes a method of what looks like a function.
    if (D->getReturnTypeSourceRange().isInvalid() && !isa<CXXMethodDecl>(D))
      readHead(D->getBeginLoc(), D->getLocation());
    read(Places.expanded(D->getSourceRange()), /*IsClass=*/false);
  }

  llvm::StringRef Name;
  Span Use;
  Spans &Places;
  const Gaps &Unseen;
  /// The end of a local declaration, which only later code can hide.
  unsigned From = 0;
  Hiding Found = Hiding::None;
};

} // namespace

static Hiding findHiding(UnitLowering &Outer, llvm::StringRef Name,
                         const Expr *Use, const DeclContext *Scope) {
  if (Outer.Unseen.lostStatements().empty())
    return Hiding::None;
  Search Around{Name, Outer.Places.expanded(Use->getBeginLoc()), Outer.Places,
                Outer.Unseen};
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      Around.readFunction(Function);
    else
      Around.readClass(dyn_cast<CXXRecordDecl>(Scope));
  return Around.Found;
}

bool mayMeanLostName(UnitLowering &Outer, const DeclRefExpr *Use,
                     const FunctionDecl *Holder) {
  const ValueDecl *D = Use->getDecl();
  if (Outer.Unseen.lostStatements().empty() || Use->hasQualifier() ||
      !D->getIdentifier())
    return false;
  if (D->getDeclContext()->getRedeclContext()->isFileContext())
    return findHiding(Outer, D->getName(), Use, Holder) == Hiding::Likely;
  Search Inside{D->getName(), Outer.Places.expanded(Use->getLocation()),
                Outer.Places, Outer.Unseen,
                Outer.Places.expanded(D->getEndLoc()).End};
  if (D->getParentFunctionOrMethod())
    Inside.read(Outer.Places.expanded(Holder->getSourceRange()),
                /*IsClass=*/false);
  return Inside.Found == Hiding::Likely;
}

bool mayYieldLostValue(UnitLowering &Outer, const Expr *E,
                       const FunctionDecl *Holder) {
  if (Outer.Unseen.lostStatements().empty() || !E->isPRValue())
    return false;
  const Expr *Named = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(E))
    Named = Call->getCallee();
  else if (const auto *Copy = dyn_cast<CXXConstructExpr>(E);
           Copy && Copy->getNumArgs() == 1)
    Named = Copy->getArg(0);
  else if (const auto *Cast = dyn_cast<CastExpr>(E);
           Cast && Cast->getCastKind() == CK_LValueToRValue)
    Named = Cast->getSubExpr();
  if (const auto *Part = dyn_cast_or_null<MemberExpr>(Named))
    Named = Part->getBase();
  const auto *Name =
      Named ? dyn_cast<DeclRefExpr>(Named->IgnoreParenImpCasts()) : nullptr;
  const ValueDecl *D = Name ? Name->getDecl() : nullptr;
  if (!D || !Outer.Places.isUserCode(D->getLocation()))
    return false;
  // A proof trusts no other variable that lost code names.
  const bool IsTrusted =
      isa<FunctionDecl>(D)
          ? !D->hasAttr<CUDAGlobalAttr>()
          : D->getType().isConstQualified() &&
                (isDim3(D->getType()) || D->getParentFunctionOrMethod());
  return IsTrusted && mayMeanLostName(Outer, Name, Holder);
}

bool mayBeHidden(UnitLowering &Outer, llvm::StringRef Name, const Expr *Use,
                 const FunctionDecl *Holder) {
  // Another build may have a later standard, or include more of it.
  return Outer.Code.InnerNames.contains(Name) || Outer.Code.SeesUnknownNames ||
         (Outer.Code.OpensStd &&
          tooling::stdlib::Symbol::named("std::", Name)) ||
         findHiding(Outer, Name, Use, Holder) != Hiding::None;
}

bool mayBecomeMacro(UnitLowering &Outer, llvm::StringRef Name,
                    SourceLocation Declared, const Expr *Use) {
  if (Name != Name.upper() || Name == Name.lower())
    return false;
  const SourceManager &Sources = Outer.Context.getSourceManager();
  const FileID File =
      Sources.getFileID(Sources.getExpansionLoc(Use->getBeginLoc()));
  const Span Here = Outer.Places.expanded(Use->getBeginLoc());
  return llvm::any_of(Outer.Unseen.skippedIn(Here.File), [&](const Span &Skip) {
    return Skip.End <= Here.Begin &&
           mentions(Outer.Places.text(Skip), "include") &&
           (Declared.isInvalid() ||
            Sources.isBeforeInTranslationUnit(
                Declared, Sources.getComposedLoc(File, Skip.Begin))) &&
           !mentions(Outer.Places.text({Here.File, Skip.End, UINT_MAX}), Name);
  });
}

} // namespace launchfix
