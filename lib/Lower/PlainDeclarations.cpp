// The declarations whose last use a rewrite may take. Left behind as they are,
// they would draw warnings and mislead.

#include "Lower/HiddenUses.h"
#include "Lower/Lowering.h"
#include "Lower/OtherVersions.h"
#include "Lower/PlainMacros.h"
#include "Lower/StatementEdges.h"
#include "Lower/SureReads.h"
#include "Source/Tokens.h"
#include "clang/AST/Attr.h"
#include <climits>
#include <set>

using namespace clang;

namespace launchfix {
namespace {

class Finder {
public:
  explicit Finder(UnitLowering &Outer)
      : Hidden(Outer.Unseen, Outer.Places), Outer(Outer), Others(Outer),
        Reads(Outer.Context, Outer.Places, Outer.Unseen),
        Main{intern(Outer.Result.MainFile), 0, UINT_MAX} {}

  void launcher(const FunctionDecl *D) {
    if (!D || !D->getBody() || !Scanned.insert(D).second)
      return;
    parameters(D);
    for (const FunctionDecl *In = D; In; In = functionAround(In))
      Others.addInstancesOf(In);
    scan(D->getBody());
    launcher(functionAround(D));
  }

  void kernel(const FunctionDecl *D) {
    if (!D->hasAttr<CUDAGlobalAttr>() || !D->getBody() ||
        !Scanned.insert(D).second)
      return;
    parameters(D);
    scan(D->getBody());
  }

  /// The variables of one statement.
  void globals(llvm::ArrayRef<const VarDecl *> All) {
    const Span Where =
        statement({All.front()->getBeginLoc(), All.back()->getEndLoc()});
    if (!Main.contains(Where) || !isBetweenDeclarations(tokensBefore(Where)))
      return;
    PlainDeclaration Statement{Where, Main, PlainDeclaration::Global};
    for (const VarDecl *D : All) {
      const Span Own = declarator(D);
      if (!Own || D->isInvalidDecl() || !isPrivate(D) ||
          D->isStaticDataMember() || D->getType() != All.front()->getType() ||
          (All.size() > 1 && D->getType()->isPointerOrReferenceType()))
        return;
      Statement.Declarators.push_back(
          {nameIfSeen(D, Main),
           Own,
           {},
           isRemovable(D) && !mayDeclareTag(Where) &&
               !mayBeUsedUnseen(D, Main) &&
               Others.isPlainDeclaration(Where, D->getInit()),
           false,
           Reads.of(D)});
    }
    Found.push_back(std::move(Statement));
  }

  /// Such as a static div_up. Another declaration counts as a use of it.
  void function(const FunctionDecl *D) {
    Span Where = Outer.Places.exact(D->getSourceRange());
    if (Main.contains(Where) && isPrivate(D) && !isa<CXXMethodDecl>(D) &&
        !D->isTemplateInstantiation() && !D->getPrimaryTemplate() &&
        !Outer.Code.Launchers.contains(D) &&
        isBetweenDeclarations(tokensBefore(Where)) &&
        llvm::all_of(D->attrs(), llvm::IsaPred<CUDAHostAttr, CUDADeviceAttr,
                                               AlwaysInlineAttr, NoInlineAttr>))
      add({Where, Main, PlainDeclaration::Global}, D, Where);
  }

  std::vector<PlainDeclaration> Found;
  HiddenUses Hidden;

private:
  void parameters(const FunctionDecl *D) {
    Span Body = Outer.Places.written(D->getBody()->getSourceRange());
    for (const ParmVarDecl *Parameter : D->parameters())
      if (Span Name = Outer.Places.written(Parameter->getLocation());
          Name && Body.File == Name.File && Parameter->getIdentifier() &&
          !Parameter->isParameterPack() && Parameter->getLocation().isFileID())
        add({Name,
             {Name.File, Name.Begin, Body.End},
             PlainDeclaration::Parameter},
            Parameter, Name);
  }

  /// A lambda is scanned as a function of its own, if it holds a launch.
  void scan(const Stmt *S, bool HasValue = false) {
    if (!S || isa<LambdaExpr>(S))
      return;
    const auto *Block = dyn_cast<CompoundStmt>(S);
    const Stmt *Last = nullptr;
    for (const Stmt *Child : S->children()) {
      const Stmt *Previous = std::exchange(Last, Child);
      const bool IsValue = HasValue && Child == Block->body_back();
      if (Block && !IsValue && assignment(Child, Previous))
        continue;
      if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Child);
          Block && Declaration)
        local(Declaration, Previous, Block);
      scan(Child, /*HasValue=*/isa<StmtExpr>(S));
    }
  }

  llvm::ArrayRef<Token> tokensOf(llvm::StringRef File) {
    auto [It, IsNew] = TokensByFile.try_emplace(File);
    if (IsNew)
      It->second = tokenize(Outer.Places.text({File, 0, UINT_MAX}));
    return It->second;
  }

  llvm::ArrayRef<Token> tokensBefore(const Span &Place) {
    llvm::ArrayRef<Token> All = tokensOf(Place.File);
    return {All.begin(), llvm::partition_point(All, [&](const Token &T) {
              return T.Offset < Place.Begin;
            })};
  }

  /// Whether no build makes the statement at Where the body of another.
  bool standsAlone(const Span &Where, const Stmt *Previous) {
    return isBetweenStatements(
        tokensBefore(Where),
        Previous ? Outer.Places.expanded(Previous->getEndLoc()) : Span(),
        Outer.Unseen);
  }

  /// Whether another build could go on with an `else` after Where.
  bool mayGainElse(const Span &Where) {
    int Depth = 0;
    bool StartsBranch = true;
    llvm::ArrayRef<Token> After =
        tokensOf(Where.File).drop_front(tokensBefore(Where.atEnd()).size());
    for (auto [At, T] : llvm::enumerate(After)) {
      if (T.InDirective) {
        StartsBranch = true;
        if (At > 0 && After[At - 1] == "#")
          Depth += T.Text.starts_with("if") - (T == "endif");
      } else if (std::exchange(StartsBranch, false)) {
        if (T == "else" ||
            Outer.Unseen.hasUncertainMacro({Where.File, T.Offset, T.end()}))
          return true;
        if (Depth <= 0)
          break;
      }
    }
    return false;
  }

  /// The text of a statement, to its semicolon or closing brace.
  Span statement(SourceRange Tokens) {
    Span Where = Outer.Places.written(Tokens);
    llvm::StringRef Rest = Outer.Places.text({Where.File, Where.End, UINT_MAX});
    if (Rest.ltrim().starts_with(";"))
      return {Where.File, Where.Begin,
              unsigned(Where.End + Rest.find(';') + 1)};
    llvm::StringRef Text = Outer.Places.text(Where);
    return Text.ends_with(";") || Text.ends_with("}") ? Where : Span();
  }

  /// Clang's range for `n(100)` stops short of the parenthesis.
  Span declarator(const VarDecl *D) {
    constexpr unsigned MostSpace = 200;
    Span Where = Outer.Places.written({D->getLocation(), D->getEndLoc()});
    if (!Where || D->getInitStyle() != VarDecl::CallInit)
      return Where;
    std::vector<Token> Tokens = tokenize(
        Outer.Places.text({Where.File, Where.Begin, Where.End + MostSpace}),
        Where.Begin);
    if (Tokens.size() < 2 || Tokens[1] != "(")
      return Where;
    size_t Close = closingBracket(Tokens, 1);
    return Close < Tokens.size()
               ? Span{Where.File, Where.Begin, Tokens[Close].end()}
               : Span();
  }

  /// The type, or its enumerators, may have other uses.
  bool mayDeclareTag(const Span &Where) const {
    return llvm::any_of(tokenize(Outer.Places.text(Where)), [](const Token &T) {
      return llvm::is_contained({"enum", "struct", "class", "union"}, T.Text);
    });
  }

  bool isPrivate(const NamedDecl *D) const {
    return !D->isExternallyVisible() && !D->isTemplated() &&
           !D->getPreviousDecl() && D->getIdentifier() &&
           D->getLocation().isFileID();
  }

  bool isRemovable(const VarDecl *D) const {
    QualType T = D->getType().getNonReferenceType();
    if (T.isVolatileQualified() || T->isVariablyModifiedType() ||
        !llvm::all_of(D->attrs(), std::mem_fn(&Attr::isImplicit)))
      return false;
    if (const auto *Lambda = dyn_cast_or_null<LambdaExpr>(
            D->getInit() ? D->getInit()->IgnoreUnlessSpelledInSource()
                         : nullptr))
      return Lambda->captures().empty();
    return (T->isScalarType() || isDim3(T)) &&
           mayDrop(D->getInit(), Outer.Context);
  }

  void local(const DeclStmt *S, const Stmt *Previous,
             const CompoundStmt *Block) {
    Span Where = Outer.Places.written(S->getSourceRange());
    Span Scope = Outer.Places.written(Block->getSourceRange());
    if (!Scope.contains(Where) || !Outer.Places.text(Where).ends_with(";") ||
        !Outer.Unseen.stringifierOf(Where).empty())
      return;
    Scope.Begin = Where.Begin;
    PlainDeclaration Statement{Where, Scope};
    if (const auto *Alias = dyn_cast<TypedefNameDecl>(*S->decl_begin());
        Alias && S->isSingleDecl() && !mayDeclareTag(Where) &&
        Alias->getUnderlyingType()->isArithmeticType() &&
        Alias->getLocation().isFileID() && standsAlone(Where, Previous) &&
        !Outer.Places.text(Where).contains('(') &&
        Others.isPlainDeclaration(Where, nullptr))
      return add(Statement, Alias, Where);
    for (const Decl *Each : S->decls()) {
      const auto *D = dyn_cast<VarDecl>(Each);
      if (!D || !D->getIdentifier() || D->isInvalidDecl() ||
          D->hasExternalStorage())
        return;
      Span Own = declarator(D);
      if (!Own || !Outer.Places.text(Own).starts_with(D->getName()))
        return;
      // One that an included file may use can still be marked.
      Statement.Declarators.push_back(
          {Outer.Code.NamedInMacros.contains(D) ? "" : D->getNameAsString(),
           Own,
           {},
           isRemovable(D) && !nameIfSeen(D, Scope).empty() &&
               !mayBeUsedUnseen(D, Scope) && standsAlone(Where, Previous) &&
               Others.isPlainDeclaration(Where, D->getInit()),
           D->getType()->isReferenceType(),
           Reads.of(D)});
    }
    // The `*` of a pointer would pass to the declarator after it.
    if (!llvm::all_of(S->decls(), [&](const Decl *D) {
          return cast<VarDecl>(D)->getType() ==
                 cast<VarDecl>(*S->decl_begin())->getType();
        }))
      for (PlainDeclaration::Declarator &Each : Statement.Declarators)
        Each.IsRemovable = false;
    for (auto [Index, D] : llvm::enumerate(S->decls()))
      Places[D] = {Found.size(), Index};
    Found.push_back(std::move(Statement));
  }

  /// Empty if a macro uses D, or a file that is included within Scope may.
  std::string nameIfSeen(const NamedDecl *D, const Span &Scope) const {
    auto Names = [&](const SourceDigest &File) {
      return File.Path != Scope.File &&
             !llvm::StringRef(File.Path).ends_with("/launchfix.cuh") &&
             mentions(Outer.Places.text({File.Path, 0, UINT_MAX}),
                      D->getName());
    };
    // The files that are included before a declaration see only a function,
    // which a template may find through its arguments.
    llvm::StringRef Later = Outer.Places.text(
        {Scope.File, Outer.Places.expanded(D->getLocation()).Begin, Scope.End});
    bool IsHidden = Outer.Code.NamedInMacros.contains(dyn_cast<ValueDecl>(D)) ||
                    ((isa<FunctionDecl>(D) || Later.contains("include")) &&
                     llvm::any_of(Outer.Result.Files, Names));
    return IsHidden ? "" : D->getNameAsString();
  }

  /// A library or a range-based `for` finds a function through the types of its
  /// arguments, with no word of it in the user's text.
  bool mayBeFoundByArgument(const FunctionDecl *D) const {
    return llvm::any_of(D->parameters(), [](const ParmVarDecl *Parameter) {
      const QualType T = Parameter->getType().getNonReferenceType();
      return !T->isBuiltinType() && !isDim3(T);
    });
  }

  bool mayBeUsedUnseen(const NamedDecl *D, const Span &Scope) const {
    if (Hidden.mayInclude(D->getName()) ||
        (D->isDefinedOutsideFunctionOrMethod() &&
         Hidden.mayNameSymbol(D->getName())) ||
        (isa<FunctionDecl>(D) && mayBeFoundByArgument(cast<FunctionDecl>(D))))
      return true;
    return Hidden.mayUseAnything(
        {Scope.File, Outer.Places.expanded(D->getLocation()).Begin, Scope.End});
  }

  void add(PlainDeclaration Statement, const NamedDecl *D, const Span &Own) {
    if (!Own || D->isInvalidDecl())
      return;
    // Without its name, `int (n)` would be a function.
    const bool ShapesType =
        isa<ParmVarDecl>(D) && tokensBefore(Own).back() == "(";
    Statement.Declarators = {
        {nameIfSeen(D, Statement.Scope),
         Own,
         {},
         !ShapesType && !mayBeUsedUnseen(D, Statement.Scope),
         false,
         Reads.of(D)}};
    Found.push_back(std::move(Statement));
  }

  /// Whether S does nothing but assign to one variable, which becomes Target.
  bool onlyAssigns(const Stmt *S, const Decl *&Target) const {
    if (const auto *If = dyn_cast<IfStmt>(S))
      return !If->isConstexpr() && !If->getInit() &&
             !If->getConditionVariable() &&
             mayDrop(If->getCond(), Outer.Context) &&
             onlyAssigns(If->getThen(), Target) &&
             (!If->getElse() || onlyAssigns(If->getElse(), Target));
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return llvm::all_of(Block->body(), [&](const Stmt *Child) {
        return onlyAssigns(Child, Target);
      });
    const Expr *E = isa<Expr>(S) ? cast<Expr>(S)->IgnoreImplicit() : nullptr;
    const Expr *Left = nullptr, *Right = nullptr;
    if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(E);
        Binary && Binary->isAssignmentOp())
      std::tie(Left, Right) = std::pair(Binary->getLHS(), Binary->getRHS());
    if (const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(E);
        Call && Call->getOperator() == OO_Equal)
      std::tie(Left, Right) = std::pair(Call->getArg(0), Call->getArg(1));
    if (const auto *Step = dyn_cast_or_null<UnaryOperator>(E);
        Step && Step->isIncrementDecrementOp())
      Left = Step->getSubExpr();
    if (!Left || !mayDrop(Right, Outer.Context))
      return false;
    if (const auto *Member = dyn_cast<MemberExpr>(Left);
        Member && !Member->isArrow())
      Left = Member->getBase();
    const auto *Name = dyn_cast<DeclRefExpr>(Left);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    // Through a reference, others see what is assigned.
    if (!Variable || Variable->getType()->isReferenceType() ||
        (Target && Target != Variable))
      return false;
    Target = Variable;
    return true;
  }

  bool assignment(const Stmt *S, const Stmt *Previous) {
    const Decl *Target = nullptr;
    auto It = onlyAssigns(S, Target) ? Places.find(Target) : Places.end();
    if (It == Places.end())
      return false;
    Span Where = statement(S->getSourceRange());
    if (!Where || Outer.Places.text(Where).contains('#') ||
        !Others.isPlainStatement(Where, S) || !standsAlone(Where, Previous) ||
        (isa<IfStmt>(S) && mayGainElse(Where)))
      return false;
    Found[It->second.first]
        .Declarators[It->second.second]
        .Assignments.push_back(Where);
    return true;
  }

  UnitLowering &Outer;
  OtherVersions Others;
  SureReads Reads;
  llvm::StringMap<std::vector<Token>> TokensByFile;
  Span Main;
  llvm::DenseSet<const FunctionDecl *> Scanned;
  llvm::DenseMap<const Decl *, std::pair<size_t, size_t>> Places;
};

} // namespace

std::vector<PlainDeclaration> findPlainDeclarations(UnitLowering &Outer) {
  Finder Search(Outer);
  for (const FunctionDecl *D : Outer.Code.Functions)
    Search.kernel(D);
  if (Outer.Code.Launchers.empty())
    return std::move(Search.Found);
  llvm::append_range(Search.Found, findPlainMacros(Outer, Search.Hidden));
  for (llvm::ArrayRef<const VarDecl *> Rest = Outer.Code.Globals;
       !Rest.empty();) {
    const auto Statement = Rest.take_while([&](const VarDecl *D) {
      return D->getBeginLoc() == Rest.front()->getBeginLoc();
    });
    Search.globals(Statement);
    Rest = Rest.drop_front(Statement.size());
  }
  for (const FunctionDecl *D : Outer.Code.Functions)
    Search.function(D);
  for (const FunctionDecl *D : Outer.Code.Launchers)
    Search.launcher(D);
  return std::move(Search.Found);
}

} // namespace launchfix
