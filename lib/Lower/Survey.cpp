#include "Lower/Survey.h"
#include "Frontend/BuiltinHeaders.h"
#include "Lower/ArrayBounds.h"
#include "Lower/IdentifyFunction.h"
#include "Lower/IdentifyOpenCl.h"
#include "Lower/IdentifyTorch.h"
#include "Lower/Linkage.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace launchfix {
namespace {

/// What is done with the object that an expression names, from least to most.
struct Use {
  enum Kind : uint8_t { Read, Assign, Escape, CastAwayConst };
  Kind Is = Escape;
  /// The reference parameter that is bound to it, or the method that is called
  /// on it: whatever these do, they do to the object.
  const ValueDecl *Alias = nullptr;

  Use atLeast(Kind Least) const { return {std::max(Is, Least), Alias}; }
};

class Surveyor {
public:
  Surveyor(Survey &Found, const SourceManager &Sources, Spans &Places)
      : Found(Found), Sources(Sources), Places(Places) {}

  void declaration(const Decl *D) {
    if (!D || !Seen.insert(D).second)
      return;
    if (const auto *Named = dyn_cast<NamedDecl>(D))
      // The name that a class has inside itself hides nothing else.
      if (Named->getIdentifier() &&
          !(isa<CXXRecordDecl>(D) && D->isImplicit()) &&
          (D->isTemplateParameter() ||
           !D->getDeclContext()->getRedeclContext()->isTranslationUnit()))
        Found.InnerNames.insert(Named->getName());
    if (const TemplateParameterList *Parameters =
            D->getDescribedTemplateParams())
      for (const Decl *Parameter : *Parameters)
        declaration(Parameter);
    const auto *Using = dyn_cast<UsingDirectiveDecl>(D);
    if (const auto *Opened =
            Using ? Using->getNominatedNamespace() : dyn_cast<NamespaceDecl>(D))
      Found.SeesUnknownNames |= isStandIn(Opened);
    if (Using) {
      const NamespaceDecl *Opened = Using->getNominatedNamespace();
      Found.OpensStd |= Opened->isStdNamespace();
      Found.SeesUnknownNames |= !Opened->isStdNamespace() &&
                                !Opened->isInStdNamespace() &&
                                Sources
                                    .getFilename(Sources.getExpansionLoc(
                                        Opened->getFirstDecl()->getLocation()))
                                    .starts_with(BuiltinFolder);
    }
    if (const auto *Function = dyn_cast<FunctionDecl>(D))
      return function(Function);
    for (const Expr *Bound : boundsIn(D))
      statement(Bound);
    if (const auto *Field = dyn_cast<FieldDecl>(D))
      return byDefault(Field->getInClassInitializer());
    if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      if (Variable->isFileVarDecl())
        Found.Globals.push_back(Variable);
      return statement(Variable->getInit());
    }
    if (const auto *Friend = dyn_cast<FriendDecl>(D))
      return declaration(Friend->getFriendDecl());
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      return instances(Template);
    if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
      return instances(Template);
    if (const auto *Template = dyn_cast<VarTemplateDecl>(D))
      return instances(Template);
    if (const auto *Scope = dyn_cast<DeclContext>(D))
      for (const Decl *Member : Scope->decls())
        declaration(Member);
  }

  void findCallers() {
    // The sizes often come from main, through a function that picks a variant.
    constexpr unsigned Levels = 3;
    auto Reached = Found.Launchers;
    for (unsigned Level = 0; Level < Levels; ++Level) {
      for (auto [Caller, Callee] : Calls)
        if (Reached.contains(Callee->getDefinition()))
          Found.Callers.insert(Caller);
      Reached = Found.Callers;
    }
  }

private:
  template <class Template> void instances(const Template *D) {
    declaration(D->getTemplatedDecl());
    for (const Decl *Instance : D->specializations())
      for (const Decl *Redeclared : Instance->redecls())
        declaration(Redeclared);
  }

  /// A library may run a default, with no word of it in the user's text.
  void byDefault(const Expr *Value) {
    const FunctionDecl *Outer = std::exchange(Current, nullptr);
    statement(Value);
    Current = Outer;
  }

  void function(const FunctionDecl *D) {
    for (const ParmVarDecl *Parameter : D->parameters())
      byDefault(Parameter->getInit());
    if (!D->doesThisDeclarationHaveABody())
      return;
    const FunctionDecl *Outer = std::exchange(Current, D);
    for (const ParmVarDecl *Parameter : D->parameters())
      Found.InnerNames.insert(Parameter->getName());
    if (!D->isDependentContext())
      Found.Functions.insert(D);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        statement(Member->getInit());
    statement(D->getBody());
    Current = Outer;
  }

  void statement(const Stmt *S, Use How = {}) {
    if (const auto *E = dyn_cast_or_null<Expr>(S))
      for (const Expr *Bound : boundsIn(E))
        statement(Bound);
    if (!S || isa<UnaryExprOrTypeTraitExpr>(S))
      return;
    if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        declaration(D);
      return;
    }
    if (const auto *E = dyn_cast<Expr>(S); E && expression(E, How))
      return;
    bool Discards =
        isa<CompoundStmt, IfStmt, ForStmt, CXXForRangeStmt, WhileStmt, DoStmt,
            SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(S);
    for (const Stmt *Child : S->children())
      statement(Child,
                Discards ? Use{Use::Read} : Use{How.Is}.atLeast(Use::Escape));
  }

  /// False for a kind of expression that may let any operand escape.
  bool expression(const Expr *E, Use How) {
    countUse(E);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
      reference(Reference, How);
    else if (isa<CXXThisExpr>(E))
      use(Current, {});
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
      lambda(Lambda);
    else if (const auto *Call = dyn_cast<CallExpr>(E))
      arguments(Call, How);
    else if (const auto *Cast = dyn_cast<CastExpr>(E))
      statement(Cast->getSubExpr(), operandOf(Cast, How));
    else if (const auto *Member = dyn_cast<MemberExpr>(E))
      object(Member->getBase(), How);
    else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
      statement(Default->getExpr(), How);
    else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
      statement(Default->getExpr(), How);
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
      construct(Construct);
    else if (isa<ParenExpr, ConditionalOperator, FullExpr>(E))
      for (const Stmt *Child : E->children())
        statement(Child, How);
    else
      return operation(E, How);
    return true;
  }

  void construct(const CXXConstructExpr *E) {
    const CXXConstructorDecl *Callee = E->getConstructor();
    if (Current && !Current->isDependentContext())
      Calls.emplace_back(Current, Callee);
    for (auto [Index, Argument] : llvm::enumerate(E->arguments()))
      statement(Argument,
                Callee->isTrivial() ? Use{Use::Read} : passed(Callee, Index));
  }

  void countUse(const Expr *E) {
    const Decl *Named = nullptr;
    if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
      Named = Reference->getDecl();
    else if (const auto *Member = dyn_cast<MemberExpr>(E))
      Named = Member->getMemberDecl();
    if (isa_and_nonnull<FunctionDecl>(Named) &&
        !(Current && Current->isDependentContext()))
      ++Found.Uses[Named->getCanonicalDecl()];
  }

  static bool namesSizes(const Expr *E) {
    const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Variable && isListOfSizes(Variable);
  }

  /// OpenCL copies an argument and the sizes before it returns.
  bool copiesOperands(const CallExpr *E) {
    const std::optional<EnqueueCall> Call = asEnqueue(E);
    if (Call ? !Call->Dimensions
             : !setsKernelArgument(E) ||
                   nameOf(E->getDirectCallee()) != "clSetKernelArg")
      return false;
    for (const Expr *Argument : E->arguments()) {
      const Expr *Bare = Argument->IgnoreParenCasts();
      const auto *Address = dyn_cast<UnaryOperator>(Bare);
      const bool IsInput = !Call || !llvm::is_contained(Call->Events, Argument);
      if (IsInput && Address && Address->getOpcode() == UO_AddrOf)
        statement(Address->getSubExpr(), {Use::Read});
      else if (IsInput && namesSizes(Bare))
        statement(Bare, {Use::Read});
      else
        statement(Argument);
    }
    return true;
  }

  bool operation(const Expr *E, Use How) {
    // An assignment yields its target, to which a reference may be bound.
    Use Target = E->isGLValue() ? How.atLeast(Use::Assign) : Use{Use::Assign};
    if (const auto *Unary = dyn_cast<UnaryOperator>(E);
        Unary && Unary->isIncrementDecrementOp()) {
      statement(Unary->getSubExpr(), Target);
      return true;
    }
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
        Element && namesSizes(Element->getBase())) {
      statement(Element->getBase()->IgnoreParenImpCasts(), How);
      statement(Element->getIdx());
      return true;
    }
    if (const auto *List = dyn_cast<InitListExpr>(E))
      statement(List->getArrayFiller());
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    if (!Binary || !(Binary->isAssignmentOp() || Binary->isCommaOp()))
      return false;
    statement(Binary->getLHS(), Binary->isCommaOp() ? Use{Use::Read} : Target);
    statement(Binary->getRHS(), How);
    return true;
  }

  static Use operandOf(const CastExpr *E, Use How) {
    if (E->getCastKind() == CK_LValueToRValue || E->getCastKind() == CK_ToVoid)
      return {Use::Read};
    if (const auto *Explicit = dyn_cast<ExplicitCastExpr>(E)) {
      QualType Target = Explicit->getTypeAsWritten()->getPointeeType();
      if (!Target.isNull() && !Target.isConstQualified())
        return {Use::CastAwayConst};
    }
    return E->isGLValue() ? How : Use{How.Is}.atLeast(Use::Escape);
  }

  /// What is before `.` or `->`.
  void object(const Expr *E, Use How) {
    if (isa<CXXThisExpr>(E->IgnoreParenImpCasts()))
      use(Current, How);
    else
      statement(E, How);
  }

  /// Whether every use that D makes of its parameters will be seen.
  bool isSurveyed(const FunctionDecl *D) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(D);
    return D && D->hasBody(D) && Places.isUserCode(D->getLocation()) &&
           !D->isInvalidDecl() && !mayRunOtherBody(D) &&
           !(Method && Method->isVirtual());
  }

  Use passed(const FunctionDecl *Callee, unsigned Index) {
    if (!isSurveyed(Callee) || Index >= Callee->getNumParams())
      return {};
    // Its body may write to the argument in another build.
    QualType Target = Callee->getParamDecl(Index)->getType()->getPointeeType();
    if (!Target.isNull() && !Target.isConstQualified())
      return {};
    return {Use::Read, Callee->getDefinition()->getParamDecl(Index)};
  }

  void arguments(const CallExpr *E, Use Result) {
    if (Current)
      call(E);
    if (copiesOperands(E))
      return;
    const FunctionDecl *Callee = E->getDirectCallee();
    // These are casts.
    if (llvm::is_contained({clang::Builtin::BImove, clang::Builtin::BIforward},
                           E->getBuiltinCallee()))
      return statement(E->getArg(0), Result);
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    llvm::ArrayRef<const Expr *> Arguments(E->getArgs(), E->getNumArgs());
    Role Is = identify(E);
    bool IsCopy = Method && Method->isTrivial();
    bool OnlyReads =
        IsCopy ||
        llvm::is_contained(
            {Role::Pure, Role::Minimum, Role::Maximum, Role::Observer}, Is);
    // std::min returns one of the references that it is given.
    Use Looked = E->isGLValue() && !IsCopy ? Result : Use{Use::Read};
    // The data() of an array is its own address.
    if (Method && Method->isInstance() && E->getType()->isPointerType() &&
        isArrayOfIntegers(Method->getFunctionObjectParameterType()))
      Looked = {};

    Use Self;
    if (IsCopy)
      Self = Result.atLeast(Use::Assign);
    else if (Method && Method->isConst() && isSurveyed(Method))
      Self = {Use::Read, Method->getDefinition()};
    else if (Method && OnlyReads &&
             (Method->isConst() ||
              (takesArrayElement(Method) && Result.Is == Use::Read)))
      Self = Looked;
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E)) {
      statement(Launch->getConfig());
      if (!Callee)
        statement(E->getCallee());
    } else {
      statement(E->getCallee(), Method ? Self : Use{});
    }
    if (Method && isa<CXXOperatorCallExpr>(E))
      statement(Arguments.consume_front(),
                Method->isImplicitObjectMemberFunction() ? Self : Use{});

    for (auto [Index, Argument] : llvm::enumerate(Arguments)) {
      const auto *Address =
          dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
      if (Address && Address->getOpcode() == UO_AddrOf &&
          (Is == Role::Allocate || Is == Role::Harmless))
        statement(Address->getSubExpr(), {Use::Assign});
      else if (OnlyReads && (IsCopy || Argument->getType().isConstQualified()))
        statement(Argument, Looked);
      else
        statement(Argument, Method && Method->isExplicitObjectMemberFunction()
                                ? Use{}
                                : passed(Callee, Index));
    }
  }

  /// Object is a variable, or a method that stands for its `*this`.
  void use(const ValueDecl *Object, Use How) {
    // What a template does to a global, its instantiations tell.
    if (!Object || (Current && Current->isDependentContext() &&
                    !Object->getParentFunctionOrMethod()))
      return;
    if (const auto *Variable = dyn_cast<VarDecl>(Object)) {
      Object = Variable->getCanonicalDecl();
      const CXXRecordDecl *Class =
          Variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      if (Variable->getType().isConstQualified() &&
          How.Is != Use::CastAwayConst &&
          !(Class && Class->hasDefinition() && Class->hasMutableFields()))
        return;
    }
    if (How.Is >= Use::Assign)
      Found.Written.insert(Object);
    if (How.Is >= Use::Escape)
      Found.Escaping.insert(Object);
    if (How.Alias)
      Found.Aliases.emplace_back(Object, How.Alias);
  }

  void reference(const DeclRefExpr *E, Use How) {
    if (E->getDecl()->hasAttr<CUDAGlobalAttr>() &&
        !(Current && Current->isDependentContext()))
      Found.KernelAddresses.push_back(E);
    if (const auto *Binding = dyn_cast<BindingDecl>(E->getDecl()))
      return use(Binding->getDecomposedDecl(), How);
    const auto *Variable = dyn_cast<VarDecl>(E->getDecl());
    if (!Variable)
      return;
    use(Variable, How);
    SourceLocation Where = E->getLocation();
    if (Sources.getSpellingLoc(Where) != Sources.getFileLoc(Where))
      Found.NamedInMacros.insert(Variable);
  }

  void lambda(const LambdaExpr *E) {
    for (auto [Capture, Init] : llvm::zip(E->captures(), E->capture_inits())) {
      const ValueDecl *Variable =
          Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr;
      if (E->isInitCapture(&Capture)) {
        declaration(Variable);
        use(Variable, {});
      } else if (Capture.getCaptureKind() == LCK_ByRef) {
        // The body is surveyed too, so one that nothing writes is safe. A
        // library may instantiate a generic one where that is not seen.
        use(Variable, E->isGenericLambda() ? Use{} : Use{Use::Read, Variable});
      } else if (!Variable || Variable->getType()->isRecordType()) {
        statement(Init);
      }
    }
    if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
      return declaration(Generic);
    declaration(E->getCallOperator());
  }

  void call(const CallExpr *E) {
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E);
    if (Launch)
      Found.Launches.emplace_back(Launch, Current);
    if (Current->isDependentContext())
      return;
    if (Launch || asEnqueue(E))
      Found.Launchers.insert(Current);
    else if (const FunctionDecl *Callee = E->getDirectCallee())
      Calls.emplace_back(Current, Callee);
  }

  Survey &Found;
  const SourceManager &Sources;
  Spans &Places;
  const FunctionDecl *Current = nullptr;
  llvm::DenseSet<const Decl *> Seen;
  std::vector<std::pair<const FunctionDecl *, const FunctionDecl *>> Calls;
};

} // namespace

bool Survey::comesToLaunch(const FunctionDecl *D) const {
  return Launchers.contains(D) || Callers.contains(D);
}

void Survey::spreadWrites() {
  for (bool Grew = true; std::exchange(Grew, false);)
    for (auto [Object, Alias] : Aliases)
      if (Written.contains(Alias)) {
        Grew |= Written.insert(Object).second;
        Escaping.insert(Object);
      }
}

Survey survey(ASTContext &Context, Spans &Places) {
  Survey Found;
  Surveyor Walk(Found, Context.getSourceManager(), Places);
  // decls() would read the whole precompiled header.
  for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
    if (Places.isUserCode(D->getLocation())) {
      Found.TopLevel.push_back(Places.expanded(D->getSourceRange()));
      Walk.declaration(D);
    }
  Walk.findCallers();
  Found.spreadWrites();
  return Found;
}

} // namespace launchfix
