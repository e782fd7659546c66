// The number of items may have no name among a launch's arguments: it is
// somewhere in __VA_ARGS__, in a pack, or in a private member. But the grid was
// computed from it, so some part of the grid's text is likely to equal it.
// Such a part may also be a plainer name for a count that the kernel computes.

#include "Lower/IdentifyFunction.h"
#include "Lower/Lowering.h"
#include "Source/Tokens.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchfix {
namespace {

constexpr size_t MaxCounts = 12;

/// Whether E is like `w * h` or `max(n, m)`, or is a variable that starts so.
bool joinsValues(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *D = dyn_cast<VarDecl>(Name->getDecl());
    return D && D->getInit() && !isa<ParmVarDecl>(D) &&
           !isa<DeclRefExpr>(D->getInit()->IgnoreParenCasts()) &&
           joinsValues(D->getInit()->IgnoreParenCasts());
  }
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return llvm::is_contained({Role::Minimum, Role::Maximum}, identify(Call));
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (Binary && Binary->isAdditiveOp())
    return !isa<IntegerLiteral>(Binary->getRHS()->IgnoreImpCasts());
  return Binary ? Binary->getOpcode() == BO_Mul : isa<ConditionalOperator>(E);
}

/// Everything that a function declares, of whatever kind.
struct InnerDeclarations : ConstDynamicRecursiveASTVisitor {
  bool VisitNamedDecl(const NamedDecl *D) override {
    if (D->getIdentifier())
      Places[D->getName()].push_back(D->getLocation());
    return true;
  }

  llvm::StringMap<std::vector<SourceLocation>> Places;
};

/// Drops the counts that have a word which may mean something else by Launch.
void dropHidden(std::vector<GridCount> &Counts, UnitLowering &Outer,
                const CUDAKernelCallExpr *Launch, const FunctionDecl *Holder) {
  if (Counts.empty())
    return;
  const SourceManager &Sources = Outer.Context.getSourceManager();
  InnerDeclarations Inner;
  Inner.TraverseStmt(Holder->getBody());
  llvm::erase_if(Counts, [&](const GridCount &Each) {
    const auto &[Value, Where] = Each;
    auto IsBetween = [&, From = Value->getEndLoc()](SourceLocation Place) {
      return Place.isValid() &&
             Sources.isBeforeInTranslationUnit(From, Place) &&
             Sources.isBeforeInTranslationUnit(Place, Launch->getBeginLoc());
    };
    const std::vector<Token> Words = tokenize(Outer.Places.text(Where));
    for (auto [At, T] : llvm::enumerate(Words)) {
      if (T.Is != Token::Word)
        continue;
      const bool IsMember =
          At > 0 && llvm::is_contained({".", "->", "::"}, Words[At - 1].Text);
      if (!IsMember && llvm::any_of(Inner.Places.lookup(T.Text), IsBetween))
        return true;
      for (const MacroDirective *Macro = Outer.PP.getLocalMacroDirectiveHistory(
               Outer.PP.getIdentifierInfo(T.Text));
           Macro; Macro = Macro->getPrevious())
        if (IsBetween(Macro->getLocation()))
          return true;
    }
    return false;
  });
}

class CountFinder {
public:
  /// Body is that of the macro which holds the launch, if one does.
  CountFinder(UnitLowering &Outer, const FunctionDecl *Holder, FileID Body,
              bool WantsAll)
      : Outer(Outer), Sources(Outer.Context.getSourceManager()), Holder(Holder),
        Body(Body), WantsAll(WantsAll) {}

  void visit(const Stmt *S) {
    const auto *E = dyn_cast_or_null<Expr>(S);
    if (!E || Found.size() == MaxCounts ||
        isa<UnaryExprOrTypeTraitExpr, LambdaExpr, CXXDefaultArgExpr>(E))
      return;
    if (SourceLocation Use = parameterFor(E); Use.isValid())
      return addParameter(E->IgnoreImplicit(), Use);
    if (Body.isInvalid() && !isa<ParenExpr, IntegerLiteral>(E) &&
        E == E->IgnoreImplicit() && (WantsAll || joinsValues(E)))
      add(E, Outer.Places.written(E->getSourceRange()));

    // What runs only under a condition, or after a check, may trap without it.
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
      visit(Choice->getCond());
    else if (Binary && (Binary->isLogicalOp() || Binary->isCommaOp()))
      visit(Binary->getLHS());
    else if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      visitInitializer(dyn_cast<VarDecl>(Name->getDecl()));
    else
      for (const Stmt *Child : E->children())
        visit(Child);
  }

  std::vector<GridCount> Found;

private:
  void visitInitializer(const VarDecl *D) {
    if (D && D->isLocalVarDecl() && D->hasLocalStorage() &&
        D->getDeclContext() == Holder && Followed.insert(D).second)
      visit(D->getInit());
  }

  void add(const Expr *E, const Span &Where) {
    const auto *Builtin = E->getType()->getAs<BuiltinType>();
    if (Where && Builtin && Builtin->isInteger() && !Builtin->isBooleanType() &&
        !E->refersToBitField() && Outer.typeOf(E->getType()).isInteger() &&
        mayDrop(E, Outer.Context))
      Found.push_back({E, Where});
  }

  /// In `n * 2`, the argument `a + b` is two operands, and neither is `n`.
  void addParameter(const Expr *E, SourceLocation Use) {
    const Span Where = Outer.Places.spelled(Use);
    llvm::FoldingSetNodeID Own;
    E->Profile(Own, Outer.Context, /*Canonical=*/true);
    auto [First, IsNew] = Parameters.try_emplace(Where, Own);
    if (IsNew && Outer.Places.text(Where) != "__VA_ARGS__")
      add(E, Where);
    else if (First->second != Own)
      llvm::erase_if(
          Found, [&](const GridCount &Each) { return Each.Where == Where; });
  }

  /// Where the macro's body names the parameter that all of E comes from.
  SourceLocation parameterFor(const Expr *E) const {
    SourceLocation Use = parameterFor(E->getBeginLoc());
    return Use == parameterFor(E->getExprLoc()) &&
                   Use == parameterFor(E->getEndLoc())
               ? Use
               : SourceLocation();
  }

  SourceLocation parameterFor(SourceLocation Token) const {
    while (Body.isValid() && Token.isMacroID() &&
           Sources.getFileID(Token) != Body) {
      SourceLocation Use = Sources.getImmediateExpansionRange(Token).getBegin();
      if (!Sources.isMacroArgExpansion(Token))
        Token = Use;
      else if (Sources.getFileID(Use) == Body)
        return Use;
      else
        Token = Sources.getImmediateSpellingLoc(Token);
    }
    return {};
  }

  UnitLowering &Outer;
  const SourceManager &Sources;
  const FunctionDecl *Holder;
  const FileID Body;
  const bool WantsAll;
  llvm::SmallPtrSet<const VarDecl *, 4> Followed;
  std::map<Span, llvm::FoldingSetNodeID> Parameters;
};

} // namespace

std::vector<GridCount> findGridCounts(UnitLowering &Outer,
                                      const CUDAKernelCallExpr *Launch,
                                      const FunctionDecl *Holder) {
  const SourceManager &Sources = Outer.Context.getSourceManager();
  const SourceLocation Chevron = chevronLevel(Sources, Launch);
  llvm::ArrayRef<const Expr *> Configuration = configurationOf(Launch);
  const bool MayLackName =
      Chevron.isMacroID() || isWrapper(Holder, Launch) ||
      llvm::any_of(Launch->arguments(), [](const Expr *Each) {
        return Each->getType()->isRecordType();
      });
  if (llvm::any_of(Configuration, [&](const Expr *Each) {
        return freedomOf(Each, Outer.Context).hasSideEffects();
      }))
    return {};
  CountFinder Finder(
      Outer, Holder,
      Chevron.isMacroID() ? Sources.getFileID(Chevron) : FileID(), MayLackName);
  Finder.visit(Configuration.front());
  // A struct that is built at the launch is made from the count too.
  for (const Expr *Each : Launch->arguments())
    if (Each->getType()->isRecordType() &&
        isa<InitListExpr>(Each->IgnoreImplicit()->IgnoreCasts()))
      Finder.visit(Each);
  dropHidden(Finder.Found, Outer, Launch, Holder);
  return std::move(Finder.Found);
}

} // namespace launchfix
