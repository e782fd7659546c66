// The variables that could be deleted without a trace, should a rewrite take
// their last use. Left behind, they would draw warnings and mislead.

#include "Lower/Lowering.h"

using namespace clang;

namespace launchfix {

static bool hasSideEffects(const Stmt *S, const SourceManager &Sources,
                           unsigned Depth);

static bool isPure(const FunctionDecl *Callee, const SourceManager &Sources,
                   unsigned Depth) {
  if (!Callee)
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual())
    return false;
  if (!Sources.isInSystemHeader(Callee->getLocation()))
    return Depth < 4 && Callee->hasBody() &&
           !hasSideEffects(Callee->getBody(), Sources, Depth + 1);
  Role Is = identify(Callee);
  return Is == Role::Observer ||
         (!Method && Callee->getIdentifier() &&
          llvm::is_contained({Role::Pure, Role::Minimum, Role::Maximum,
                              Role::Ceiling, Role::Floor},
                             Is) &&
          llvm::none_of(Callee->parameters(), [](const ParmVarDecl *D) {
            return D->getType()->isPointerType();
          }));
}

static bool hasSideEffects(const Stmt *S, const SourceManager &Sources,
                           unsigned Depth) {
  if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
    return false;
  if (const auto *E = dyn_cast<Expr>(S);
      E && (E->containsErrors() || E->getType().isVolatileQualified()))
    return true;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    return hasSideEffects(Default->getExpr(), Sources, Depth);

  bool IsPlain =
      isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr, StringLiteral, DeclRefExpr,
          MemberExpr, CXXThisExpr, ArraySubscriptExpr, ParenExpr, CastExpr,
          ConditionalOperator, FullExpr, MaterializeTemporaryExpr, InitListExpr,
          SubstNonTypeTemplateParmExpr, CompoundStmt, ReturnStmt, IfStmt,
          DeclStmt, NullStmt>(S);
  if (const auto *Binary = dyn_cast<BinaryOperator>(S))
    IsPlain = !Binary->isAssignmentOp();
  else if (const auto *Unary = dyn_cast<UnaryOperator>(S))
    IsPlain = !Unary->isIncrementDecrementOp();
  else if (const auto *Call = dyn_cast<CallExpr>(S))
    IsPlain = isPure(Call->getDirectCallee(), Sources, Depth);
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
    IsPlain = Construct->getConstructor()->isTrivial() ||
              isDim3(Construct->getType());
  return !IsPlain || llvm::any_of(S->children(), [&](const Stmt *Child) {
    return hasSideEffects(Child, Sources, Depth);
  });
}

bool hasSideEffects(const Expr *E, const ASTContext &Context) {
  return hasSideEffects(E, Context.getSourceManager(), 0);
}

namespace {

class Finder {
public:
  explicit Finder(UnitLowering &Outer)
      : Outer(Outer), InMacros(Outer.Unseen.wordsInMacros()) {}

  void scan(const Stmt *S) {
    if (!S)
      return;
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      for (const Stmt *Child : Block->body()) {
        if (const auto *Declaration = dyn_cast<DeclStmt>(Child))
          local(Declaration, Block);
        if (const auto *E = dyn_cast<Expr>(Child))
          assignment(E->IgnoreImplicit());
      }
    for (const Stmt *Child : S->children())
      scan(Child);
  }

  void global(const VarDecl *D) {
    Span Where = Outer.Places.exact(D->getSourceRange());
    auto SharesStatement = [&](const VarDecl *Other) {
      return Other != D && Other->getBeginLoc() == D->getBeginLoc();
    };
    if (Where && Where.File == Outer.Result.MainFile &&
        !D->isExternallyVisible() && !D->isTemplated() &&
        llvm::none_of(Outer.Code.Globals, SharesStatement))
      add({Where, {Where.File, 0, UINT_MAX}, /*IsLocal=*/false}, {D});
  }

  std::vector<PlainDeclaration> Found;

private:
  void local(const DeclStmt *S, const CompoundStmt *Block) {
    std::vector<const VarDecl *> Variables;
    for (const Decl *D : S->decls())
      Variables.push_back(dyn_cast<VarDecl>(D));
    Span Where = Outer.Places.exact(S->getSourceRange());
    Span Scope = Outer.Places.expanded(Block->getSourceRange());
    if (!Where || Block->getBeginLoc().isMacroID())
      return;
    --Where.End;
    Scope.Begin = Where.Begin;
    add({Where, Scope}, Variables);
  }

  /// Whether a file that is included within Scope may use D.
  bool isNamedElsewhere(const VarDecl *D, const Span &Scope) const {
    return Outer.Places.text(Scope).contains("include") &&
           llvm::any_of(Outer.Result.Files, [&](const SourceDigest &File) {
             return File.Path != Scope.File &&
                    !llvm::StringRef(File.Path).ends_with("/launchfix.cuh") &&
                    mentions(Outer.Places.text({File.Path, 0, UINT_MAX}),
                             D->getName());
           });
  }

  void add(PlainDeclaration Statement, llvm::ArrayRef<const VarDecl *> All) {
    for (const VarDecl *D : All) {
      if (!D || !D->getIdentifier() || D->isInvalidDecl() ||
          D->getLocation().isMacroID() ||
          (!D->getType()->isArithmeticType() && !isDim3(D->getType())))
        return;
      // One that must stay is listed without its name.
      bool Stays =
          Outer.Code.NamedInMacros.contains(D) ||
          InMacros.contains(D->getName()) ||
          isNamedElsewhere(D, Statement.Scope) ||
          (D->getInit() && hasSideEffects(D->getInit(), Outer.Context));
      Statement.Declarators.push_back(
          {Stays ? "" : D->getNameAsString(),
           Outer.Places.expanded({D->getLocation(), D->getEndLoc()})});
    }
    for (auto [Index, D] : llvm::enumerate(All))
      Places[D] = {Found.size(), Index};
    Found.push_back(std::move(Statement));
  }

  void assignment(const Expr *E) {
    const Expr *Target = nullptr, *Value = nullptr;
    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        Binary && Binary->isAssignmentOp())
      std::tie(Target, Value) = std::pair(Binary->getLHS(), Binary->getRHS());
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E);
        Call && Call->getOperator() == OO_Equal)
      std::tie(Target, Value) = std::pair(Call->getArg(0), Call->getArg(1));
    if (!Target || E->getBeginLoc().isMacroID() ||
        hasSideEffects(Value, Outer.Context))
      return;
    if (const auto *Member = dyn_cast<MemberExpr>(Target))
      Target = Member->getBase();
    const auto *Name = dyn_cast<DeclRefExpr>(Target);
    Span Where = Outer.Places.exact(E->getSourceRange());
    if (auto It = Places.find(Name ? Name->getDecl() : nullptr);
        It != Places.end() && Where)
      Found[It->second.first]
          .Declarators[It->second.second]
          .Assignments.push_back(Where);
  }

  UnitLowering &Outer;
  llvm::StringSet<> InMacros;
  llvm::DenseMap<const Decl *, std::pair<size_t, size_t>> Places;
};

} // namespace

std::vector<PlainDeclaration> findPlainDeclarations(UnitLowering &Outer) {
  Finder Search(Outer);
  if (!Outer.Code.Launchers.empty())
    for (const VarDecl *D : Outer.Code.Globals)
      Search.global(D);
  for (const FunctionDecl *D : Outer.Code.Launchers)
    Search.scan(D->getBody());
  return std::move(Search.Found);
}

} // namespace launchfix
