// Each kind of statement, cast, declaration and call is taken to have a side
// effect unless it is listed here.

#include "Lower/SideEffects.h"
#include "Lower/ArrayBounds.h"
#include "Lower/IdentifyFunction.h"
#include "Lower/IdentifyTorch.h"
#include "Lower/Linkage.h"
#include "Lower/Lowering.h"
#include "Source/Tokens.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace launchfix {

static constexpr unsigned MaxDepth = 4;

/// Whether another build could put statements into a body that has none here.
static bool hasHiddenStatements(const FunctionDecl *Callee) {
  ASTContext &Context = Callee->getASTContext();
  const SourceManager &Sources = Context.getSourceManager();
  std::vector<Token> Tokens = tokenize(Lexer::getSourceText(
      Sources.getExpansionRange(Callee->getBody()->getSourceRange()), Sources,
      Context.getLangOpts()));
  for (size_t At = 1; At < Tokens.size(); ++At) {
    const Token &T = Tokens[At];
    bool BeginsStatement = llvm::is_contained({";", "{", "}", ")", "else", ":"},
                                              Tokens[At - 1].Text);
    if (T.InDirective || (BeginsStatement && T.Is == Token::Word &&
                          Context.Idents.get(T.Text).hadMacroDefinition()))
      return true;
  }
  return false;
}

/// Whether declaring D does no more than compute its initializer.
static bool isInert(const Decl *D) {
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(D))
    return !Alias->getUnderlyingType()->isVariablyModifiedType();
  if (const auto *Parts = dyn_cast<DecompositionDecl>(D))
    if (llvm::any_of(Parts->bindings(), [](const BindingDecl *Part) {
          return Part->getHoldingVar();
        }))
      return false;
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return isa<StaticAssertDecl, UsingDecl, UsingDirectiveDecl, EnumDecl>(D);
  return (Variable->hasLocalStorage() || Variable->isConstexpr()) &&
         !Variable->hasAttr<CleanupAttr>() &&
         !Variable->getType()->isVariablyModifiedType() &&
         !Variable->needsDestruction(D->getASTContext());
}

/// Whether to destroy a T is only to free memory of its own.
static bool diesQuietly(QualType T) {
  if (!T.isDestructedType() || isInHelper(T->getAsCXXRecordDecl()))
    return true;
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  return llvm::is_contained({"basic_string", "vector", "allocator"},
                            standardClassName(T)) &&
         Instance &&
         llvm::all_of(Instance->getTemplateArgs().asArray(),
                      [](const TemplateArgument &Each) {
                        QualType Part = Each.getAsType();
                        return (!Part->isRecordType() ||
                                !standardClassName(Part).empty()) &&
                               diesQuietly(Part);
                      });
}

/// Whether it only puts a number, a pointer or nothing into a std::optional.
static bool wrapsScalar(const CXXConstructExpr *E) {
  if (standardClassName(E->getType()) != "optional")
    return false;
  const auto *Class = llvm::cast<ClassTemplateSpecializationDecl>(
      E->getType()->getAsCXXRecordDecl());
  return Class->getTemplateArgs()[0].getAsType()->isScalarType() &&
         llvm::all_of(E->arguments(), [](const Expr *Given) {
           return Given->getType()->isScalarType() ||
                  standardClassName(Given->getType()) == "nullopt_t";
         });
}

/// The first use of a variable may be what initializes it.
static Freedom::Kind ofUse(const ValueDecl *D) {
  if (const auto *Part = dyn_cast<BindingDecl>(D);
      Part && Part->getDecomposedDecl())
    D = Part->getDecomposedDecl();
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable || Variable->isLocalVarDeclOrParm())
    return Freedom::Drop;
  bool IsLazy = Variable->getTLSKind() == VarDecl::TLS_Dynamic;
  if (!IsLazy &&
      !isTemplateInstantiation(Variable->getTemplateSpecializationKind()))
    return Freedom::Drop;
  const VarDecl *Initialized = Variable->getInitializingDeclaration();
  if (Initialized && Initialized->hasConstantInitialization())
    return Freedom::Drop;
  return IsLazy ? Freedom::Move : Freedom::Keep;
}

static Freedom::Kind ofLibraryCall(const FunctionDecl *Callee) {
  static const llvm::Regex LeavesErrno(
      "^(__builtin_)?(l{0,2}abs|clamp|gcd|lcm|popcountl*|c[lt]zl*|"
      "(fabs|round|trunc|rint|nearbyint|copysign)[fl]?|make_.*|ceil_div|round_"
      "up)$");
  if (checksItsOperands(Callee))
    return Freedom::Check;
  switch (identify(Callee)) {
  case Role::Observer:
    return llvm::is_contained({"at", "value"}, nameOf(Callee)) ? Freedom::Check
                                                               : Freedom::Drop;
  case Role::Minimum:
  case Role::Maximum:
  case Role::Ceiling:
  case Role::Floor:
    return Freedom::Drop;
  case Role::Pure:
    // As numeric_limits<int>::max().
    if (!Callee->isCXXInstanceMember() && Callee->param_empty())
      return Freedom::Drop;
    if (isa<CXXMethodDecl>(Callee) || !Callee->getIdentifier() ||
        llvm::any_of(Callee->parameters(), [](const ParmVarDecl *D) {
          QualType Target = D->getType()->getPointeeType();
          return !Target.isNull() && !Target.isConstQualified();
        }))
      return Freedom::Move;
    return LeavesErrno.match(Callee->getName()) ? Freedom::Drop
                                                : Freedom::Repeat;
  default:
    return Freedom::Move;
  }
}

/// Such as threadIdx.x, which Clang reads through a call.
static bool isBuiltinVariable(const Stmt *S) {
  const auto *Pseudo = dyn_cast<PseudoObjectExpr>(S);
  const auto *Property = Pseudo
                             ? dyn_cast<MSPropertyRefExpr>(
                                   Pseudo->getSyntacticForm()->IgnoreParens())
                             : nullptr;
  const auto *Base =
      Property ? dyn_cast<OpaqueValueExpr>(Property->getBaseExpr()) : nullptr;
  return Base && isa<DeclRefExpr>(Base->getSourceExpr()) &&
         StringRef(Base->getType().getUnqualifiedType().getAsString())
             .contains("__cuda_builtin_");
}

llvm::SmallVector<const Stmt *> partsOf(const Stmt *S) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(S))
    return {Default->getExpr()};
  if (const std::optional<RawPointer> Raw = asRawPointer(S))
    return {Raw->Vector, Raw->Index};
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    return llvm::SmallVector<const Stmt *>(Lambda->capture_inits());
  if (isa<UnaryExprOrTypeTraitExpr>(S) || isBuiltinVariable(S))
    return {};
  llvm::SmallVector<const Stmt *> Parts(S->children());
  if (const auto *List = dyn_cast<InitListExpr>(S))
    Parts.push_back(List->getArrayFiller());
  return Parts;
}

namespace {

/// Each use of __COUNTER__ changes the value of all that follow, even one that
/// never runs, as in a type.
struct CounterFinder : ConstDynamicRecursiveASTVisitor {
  explicit CounterFinder(const ASTContext &Context) : Context(Context) {}

  bool VisitIntegerLiteral(const IntegerLiteral *Number) override {
    const SourceLocation Where = Number->getLocation();
    if (Where.isMacroID() &&
        Lexer::getImmediateMacroName(Where, Context.getSourceManager(),
                                     Context.getLangOpts()) == "__COUNTER__")
      Found = Number;
    return !Found;
  }

  const ASTContext &Context;
  const Stmt *Found = nullptr;
};

class Judge {
public:
  explicit Judge(const ASTContext &Context)
      : Sources(Context.getSourceManager()) {}

  /// Depth counts the calls that lead to S.
  Freedom ofAll(const Stmt *S, unsigned Depth) const {
    if (!S)
      return {};
    Freedom Least{ofOne(S, Depth), S};
    if (Least.Is == Freedom::Drop)
      Least.Cause = nullptr;
    for (const Stmt *Part : partsOf(S)) {
      // Only the launch's own text can be pinned.
      if (Least.Is >= (Depth ? Freedom::Move : Freedom::None))
        break;
      if (Freedom Own = ofAll(Part, Depth); Own.Is > Least.Is)
        Least = Own;
    }
    return Least;
  }

  Freedom::Kind ofOne(const Stmt *S, unsigned Depth) const {
    if (const auto *E = dyn_cast<Expr>(S);
        E && (E->containsErrors() || E->getType().isVolatileQualified()))
      return Freedom::Move;
    if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(S))
      return diesQuietly(Temporary->getType()) ? Freedom::Move : Freedom::None;

    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return std::max(ofUse(Name->getDecl()),
                      needsUse(Name) ? Freedom::Keep : Freedom::Drop);
    if (const auto *Member = dyn_cast<MemberExpr>(S))
      return ofUse(Member->getMemberDecl());
    if (const auto *Call = dyn_cast<CallExpr>(S))
      return asRawPointer(Call) ? Freedom::Drop
                                : ofCall(Call->getDirectCallee(), Depth);
    return onlyComputes(S) || isBuiltinVariable(S) ? Freedom::Drop
                                                   : Freedom::Move;
  }

private:
  static bool onlyComputes(const Stmt *S) {
    if (const auto *Cast = dyn_cast<CastExpr>(S))
      return (Cast->getCastKind() != CK_Dynamic || Cast->isPRValue()) &&
             boundsIn(Cast).empty();
    if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
      return !Size->getTypeOfArgument()->isVariablyModifiedType();
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      return !Binary->isAssignmentOp();
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return !Unary->isIncrementDecrementOp();
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      return llvm::all_of(Declarations->decls(), isInert);
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      return Construct->getConstructor()->isTrivial() ||
             isDim3(Construct->getType()) || wrapsScalar(Construct);
    return isa<IntegerLiteral, FloatingLiteral, CharacterLiteral,
               CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, GNUNullExpr,
               StringLiteral, CXXThisExpr, ArraySubscriptExpr, ParenExpr,
               ConditionalOperator, FullExpr, MaterializeTemporaryExpr,
               InitListExpr, ImplicitValueInitExpr, CXXDefaultArgExpr,
               SubstNonTypeTemplateParmExpr, CompoundStmt, ReturnStmt, IfStmt,
               NullStmt>(S);
  }

  Freedom::Kind ofCall(const FunctionDecl *Callee, unsigned Depth) const {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    if (!Callee || (Method && Method->isVirtual()))
      return Freedom::Move;
    if (isStandard(Callee) || Sources.isInSystemHeader(Callee->getLocation()))
      return ofLibraryCall(Callee);
    if (Depth >= MaxDepth || !Callee->hasBody() || mayRunOtherBody(Callee) ||
        hasHiddenStatements(Callee))
      return Freedom::Move;
    return std::clamp(ofAll(Callee->getBody(), Depth + 1).Is,
                      needsUse(Callee) ? Freedom::Keep : Freedom::Drop,
                      Freedom::Move);
  }

  /// Whether a compiler would warn of a variable that loses this use, and that
  /// can be neither removed nor marked.
  bool needsUse(const DeclRefExpr *Use) const {
    const auto *D = dyn_cast<VarDecl>(Use->getDecl());
    return D && !D->isExternallyVisible() &&
           Sources.isInMainFile(D->getLocation()) &&
           (D->isStaticDataMember() ||
            isa<UsingShadowDecl>(Use->getFoundDecl()) ||
            D->hasAttr<AlignedAttr>());
  }

  /// Whether S names something that only the main file has.
  bool namesPrivate(const Stmt *S) const {
    if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S)) {
      const ValueDecl *D = Name->getDecl();
      return isa<VarDecl, FunctionDecl>(D) && !D->isExternallyVisible() &&
             D->isDefinedOutsideFunctionOrMethod() &&
             Sources.isInMainFile(D->getLocation());
    }
    return S && llvm::any_of(S->children(), [&](const Stmt *Kid) {
             return namesPrivate(Kid);
           });
  }

  /// Whether a compiler would warn once the last call of D is gone. Only the
  /// sole declaration of a name in the main file is removed with that call.
  bool needsUse(const FunctionDecl *D) const {
    if (isLambdaCallOperator(D))
      return false;
    // A template with no instance uses nothing.
    if (D->isTemplateInstantiation())
      return namesPrivate(D->getBody());
    if (D->isExternallyVisible())
      return false;
    if (isa<CXXMethodDecl>(D))
      return D->isInAnonymousNamespace();
    if (!Sources.isInMainFile(D->getLocation()))
      return !D->isInlined();
    return D->getFirstDecl() != D->getMostRecentDecl() ||
           !D->getDeclContext()
                ->getRedeclContext()
                ->lookup(D->getDeclName())
                .isSingleResult();
  }

  const SourceManager &Sources;
};

} // namespace

Freedom::Kind ownFreedomOf(const Stmt *S, const ASTContext &Context) {
  return Judge(Context).ofOne(S, 0);
}

Freedom freedomOf(const Stmt *S, const ASTContext &Context) {
  CounterFinder Counter(Context);
  Counter.TraverseStmt(S);
  return Counter.Found ? Freedom{Freedom::None, Counter.Found}
                       : Judge(Context).ofAll(S, 0);
}

} // namespace launchfix
