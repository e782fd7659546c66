#include "Lower/LaunchText.h"
#include "Lower/LastingLocals.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchfix {

/// Whether a cast of a T could run another conversion than a call does. Such a
/// value is not repeated, but put in a variable.
static bool castsOtherwise(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() &&
         !llvm::hasSingleElement(Class->getVisibleConversionFunctions());
}

/// Whether E could get another value as the initializer of a constant, through
/// std::is_constant_evaluated.
static bool differsAsConstant(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Early, Late;
  return !E->isValueDependent() && !E->containsErrors() &&
         E->EvaluateAsInt(Early, Context, Expr::SE_NoSideEffects,
                          /*InConstantContext=*/true) &&
         (!E->EvaluateAsInt(Late, Context) ||
          Early.Val.getInt() != Late.Val.getInt());
}

static bool makesObject(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  return E &&
         ((!E->isLValue() && !E->getType().isNull() &&
           (E->getType()->isRecordType() || E->getType()->isArrayType())) ||
          llvm::any_of(partsOf(E), makesObject));
}

LaunchText::LaunchText(UnitLowering &Outer, SourceLocation Chevron)
    : Outer(Outer), Sources(Outer.Context.getSourceManager()) {
  for (; Sources.isMacroArgExpansion(Chevron); ++ArgumentDepth)
    Chevron = Sources.getImmediateSpellingLoc(Chevron);
  Level = Sources.getFileID(Chevron);
  if (Chevron.isMacroID())
    Macro = Outer.PP.getImmediateMacroName(Chevron);
}

Span LaunchText::find(SourceRange Tokens) {
  return withFeatureTest(Outer.Places.spelled(
      {lift(Tokens.getBegin(), true), lift(Tokens.getEnd(), false)}));
}

Argument LaunchText::describe(const Expr *E) {
  return describe(E, E->getType());
}

Argument LaunchText::describe(const Expr *E, QualType Wanted) {
  if (isa<CXXDefaultArgExpr>(E))
    return {};
  const Expr *Written = E->IgnoreUnlessSpelledInSource();
  const Expr *Implicit = E->IgnoreImplicit();
  if (const auto *Convert = dyn_cast<CXXConstructExpr>(Implicit))
    if (!isa<CXXTemporaryObjectExpr>(Convert) && Convert->getNumArgs() &&
        Convert->getParenOrBraceRange().isInvalid())
      return describe(Convert->getArg(0), Wanted);
  if (isa<ParenExpr, ExplicitCastExpr>(Implicit))
    Written = Implicit;

  Freedom May = freedomOf(E, Outer.Context);
  if (Wanted->isIntegerType() && castsOtherwise(Written->getType()) &&
      !May.hasSideEffects())
    May = {Freedom::Move, E};
  if (differsAsConstant(E, Outer.Context))
    May = {Freedom::None, E};
  Argument Result{
      find(E->getSourceRange()), Outer.typeOf(Written->getType()),
      May.hasSideEffects(),
      isa<DeclRefExpr, IntegerLiteral, ParenExpr, MemberExpr,
          ArraySubscriptExpr, CXXNamedCastExpr, CXXFunctionalCastExpr,
          CXXConstructExpr>(Written) ||
          (isa<CallExpr>(Written) && !isa<CXXOperatorCallExpr>(Written))};
  if (May.Cause)
    Result.Effect = textOf(May.Cause);
  Result.MustRun = May.Is != Freedom::Drop ||
                   needsLastingLocal(E, Outer.Places, !Macro.empty());
  Result.IsPinned = May.Is == Freedom::None;
  Result.MayThrow = May.Is == Freedom::Check;
  Result.MaySetErrno = May.Is == Freedom::Repeat;
  Result.MakesObject = makesObject(E);
  // Neither takes part in arithmetic as its type would.
  if (Written->getType()->isScopedEnumeralType() || Written->refersToBitField())
    Result.Ty = {};
  // A class that converts to the wanted type has none of its fields.
  if (Written->getType()->isRecordType() &&
      !Outer.Context.hasSameUnqualifiedType(Written->getType(), Wanted))
    Result.Ty = {};
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Written))
    Written = Cast->getSubExpr()->IgnoreImplicit();
  const auto *Construct = dyn_cast<CXXConstructExpr>(Written);
  // Braces order their values, so one may be the check for the next.
  if (Construct && isDim3(E->getType()) && Construct->getNumArgs() == 3 &&
      !(Result.MayThrow && Construct->isListInitialization()) &&
      Sources.getFileID(Construct->getEndLoc()) == Level)
    for (const Expr *Component : Construct->arguments())
      Result.Components.push_back(describe(Component));
  return Result;
}

/// Clang places the value of `__has_builtin(x)` at its last parenthesis.
Span LaunchText::withFeatureTest(Span Text) const {
  if (!Outer.Places.text(Text).starts_with(")"))
    return Text;
  const std::vector<Token> Before =
      tokenize(Outer.Places.text({Text.File, 0, Text.Begin}));
  const auto Open = llvm::find(llvm::reverse(Before), "(");
  if (Before.rend() - Open < 2)
    return {};
  Text.Begin = Open[1].Offset;
  return Text;
}

llvm::StringRef LaunchText::textOf(const Stmt *S) {
  Span Own = find(S->getSourceRange());
  return Outer.Places.text(Own ? Own
                               : Outer.Places.expanded(S->getSourceRange()));
}

SourceLocation LaunchText::lift(SourceLocation Where, bool IsFirst) {
  for (unsigned Left = ArgumentDepth; Left && Where.isMacroID(); --Left)
    Where = Sources.getImmediateSpellingLoc(Where);
  while (Where.isMacroID() && Sources.getFileID(Where) != Level) {
    CharSourceRange Call = Sources.getImmediateExpansionRange(Where);
    Where = IsFirst ? Call.getBegin() : Call.getEnd();
  }
  return Sources.getFileID(Where) == Level ? Where : SourceLocation();
}

/// Whether Macro begins with a comma in the builds in which it is not empty, as
/// in `(x, n DEBUG_ARGS)`.
static bool addsArguments(llvm::StringRef Macro, const Gaps &Unseen) {
  std::vector<MacroText> All = Unseen.definitionsOf(Macro);
  llvm::erase_if(All, [](const MacroText &Each) { return Each.Body.empty(); });
  return !All.empty() && llvm::all_of(All, [](const MacroText &Each) {
    return Each.Body.front() == ",";
  });
}

/// Whether Own is all that stands between two separators. A macro beside it
/// that is empty here may be part of the value in another build.
static bool fillsItsPlace(const Span &Own, llvm::ArrayRef<Token> List,
                          const Gaps &Unseen) {
  const Token *First = llvm::partition_point(
      List, [&](const Token &T) { return T.Offset < Own.Begin; });
  const Token *Next = llvm::partition_point(
      List, [&](const Token &T) { return T.end() <= Own.End; });
  if (First == List.begin() || Next == List.end())
    return false;
  // A branch in a launch is judged with the other builds.
  return (First[-1].InDirective || First[-1].Text.ends_with("<") ||
          First[-1] == "(" || First[-1] == ",") &&
         (Next->InDirective ||
          (List.front() == "(" && addsArguments(Next->Text, Unseen)) ||
          Next->Text.starts_with(">") || *Next == ")" || *Next == ",");
}

void separate(llvm::MutableArrayRef<Argument *> Arguments, const Span &Inside,
              UnitLowering &Outer) {
  const std::vector<Token> List =
      tokenize(Outer.Places.text(Inside), Inside.Begin);
  std::vector<Span> Texts;
  for (const Argument *Each : Arguments)
    Texts.push_back(Each->Where);
  for (auto [Index, Each] : llvm::enumerate(Arguments))
    if ((Index > 0 && Texts[Index].overlaps(Texts[Index - 1])) ||
        (Index + 1 < Texts.size() && Texts[Index].overlaps(Texts[Index + 1])) ||
        !fillsItsPlace(Each->Where, List, Outer.Unseen))
      Each->Where = {};
}

} // namespace launchfix
