#include "Lower/Settings.h"
#include "Lower/ExplicitInstances.h"
#include "Lower/ThirdParty.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchfix {
namespace {

constexpr llvm::StringLiteral LibraryOption = "an option of a library";

/// The bounds that a variable's declaration writes, from the outermost on.
llvm::SmallVector<const Expr *> boundsOf(const VarDecl *D) {
  llvm::SmallVector<const Expr *> Bounds;
  if (!D->getTypeSourceInfo())
    return Bounds;
  TypeLoc Part = D->getTypeSourceInfo()->getTypeLoc();
  while (auto Array = Part.getAsAdjusted<ArrayTypeLoc>()) {
    Bounds.push_back(Array.getSizeExpr());
    Part = Array.getElementLoc();
  }
  return Bounds;
}

/// Collects the settings in all that the compiler reads to work out a constant.
class SettingSearch {
public:
  explicit SettingSearch(UnitLowering &Outer)
      : Outer(Outer), Sources(Outer.Context.getSourceManager()) {}

  void read(const Stmt *S) {
    if (!S || !Seen.insert(S).second)
      return;
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    if (Name ? isa<EnumConstantDecl, VarDecl>(Name->getDecl())
             : isa<Expr>(S) && S->children().empty())
      Outer.Unseen.forEachSettingAt(
          S->getBeginLoc(),
          [&](llvm::StringRef Macro) { Found.insert(Macro); });
    if (isa<PredefinedExpr>(S) ||
        (isa<StringLiteral>(S) && S->getBeginLoc().isMacroID() &&
         Outer.PP.getImmediateMacroName(S->getBeginLoc()).starts_with("__")))
      ReadsMadeString = true;
    if (Name) {
      read(Name->getQualifier());
      read(Name->getDecl());
    } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(S))
      readSize(Size);
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      read(Member->getMemberDecl());
    else if (const auto *Construction = dyn_cast<CXXConstructExpr>(S))
      read(Construction->getConstructor());
    else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
      read(Argument->getExpr());
    else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
      read(Default->getExpr());
    for (const Stmt *Kid : S->children())
      read(Kid);
  }

  void read(const Decl *D) {
    readText(D);
    if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      readBounds(Variable);
      if (Variable->mightBeUsableInConstantExpressions(Outer.Context) ||
          (Variable->getType().isConstQualified() &&
           !Variable->hasLocalStorage()))
        read(Variable->getAnyInitializer());
    } else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D)) {
      if (!Enumerator->getInitExpr())
        readText(cast<EnumDecl>(D->getDeclContext()));
      // It counts on from the last one that has a value.
      const Expr *Start = nullptr;
      for (const EnumConstantDecl *Each :
           cast<EnumDecl>(D->getDeclContext())->enumerators()) {
        Start = Each->getInitExpr() ? Each->getInitExpr() : Start;
        if (Each == Enumerator)
          break;
      }
      read(Start);
    } else if (const auto *Function = dyn_cast<FunctionDecl>(D);
               Function && Function->isConstexpr()) {
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
        for (const CXXCtorInitializer *Part : Constructor->inits())
          read(Part->getInit());
      read(Function->getBody());
    }
  }

  void readBounds(const VarDecl *D) {
    for (const VarDecl *Each : D->redecls())
      for (const Expr *Bound : boundsOf(Each))
        read(Bound ? Bound : dyn_cast_or_null<StringLiteral>(Each->getInit()));
  }

  /// Only for what a library chooses. The user's own types are parsed in each
  /// build.
  void read(QualType T) {
    if (T.isNull())
      return;
    readAliases(T);
    if (const ArrayType *Array = T->getAsArrayTypeUnsafe())
      return read(Array->getElementType());
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition() || Class->isInvalidDecl())
      return;
    Class = Class->getDefinition();
    readType(Class);
    for (const FieldDecl *Field : Class->fields())
      read(Field->getType());
    for (const CXXBaseSpecifier &Base : Class->bases())
      read(Base.getType());
  }

  llvm::SmallSetVector<llvm::StringRef, 4> Found;
  /// Whether it reads a name that the compiler words, such as __FILE__.
  bool ReadsMadeString = false;

private:
  void read(NestedNameSpecifier Scope) {
    if (Scope.getKind() == NestedNameSpecifier::Kind::Type)
      readAliases(QualType(Scope.getAsType(), 0));
    else if (Scope.getKind() == NestedNameSpecifier::Kind::Namespace &&
             isa<NamespaceAliasDecl>(Scope.getAsNamespaceAndPrefix().Namespace))
      readType(Scope.getAsNamespaceAndPrefix().Namespace);
  }

  void readSize(const UnaryExprOrTypeTraitExpr *Size) {
    read(Size->getTypeOfArgument());
    if (Size->isArgumentType() && isThirdParty(Size->getBeginLoc(), Sources))
      Outer.Unseen.forEachSettingAt(
          Size->getArgumentTypeInfo()->getTypeLoc().getBeginLoc(),
          [&](llvm::StringRef) { Found.insert(LibraryOption); });
  }

  void readAliases(QualType T) {
    while (const auto *Alias = T->getAs<TypedefType>()) {
      readType(Alias->getDecl());
      T = Alias->desugar();
    }
  }

  void readText(const Decl *D) {
    if (Outer.Unseen.isOptionOfLibrary(D->getLocation()) ||
        hasOptionalPart(D->getSourceRange(), Outer.Unseen, Sources))
      Found.insert(LibraryOption);
  }

  /// The toolchain's types have one size, whichever branch declares them.
  void readType(const Decl *D) {
    if (isThirdParty(D->getLocation(), Sources))
      readText(D);
  }

  UnitLowering &Outer;
  const SourceManager &Sources;
  llvm::DenseSet<const Stmt *> Seen;
};

/// Visits every expression, in types and attributes too. One is ordinary only
/// if what holds it has said so, and all others fix the settings that they
/// read.
class FixedSettingFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit FixedSettingFinder(UnitLowering &Outer)
      : Outer(Outer), Explicit(Outer.Unseen, Outer.Places, Outer.PP) {
    Fixed = Explicit.Settings;
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *D) override {
    if (!D)
      return true;
    llvm::SaveAndRestore Side(OnDevice, OnDevice ||
                                            D->hasAttr<CUDAGlobalAttr>() ||
                                            D->hasAttr<CUDADeviceAttr>() ||
                                            D->hasAttr<CUDAConstantAttr>());
    allowPartsOf(D);
    checkExplicitUses(D);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool dataTraverseStmtPre(const Stmt *S) override {
    if (!Ordinary.contains(S) || isFolded(S)) {
      fix(S, [&](SettingSearch &Search) {
        Search.read(S);
        // Such a size is lowered as a setting.
        if (Ordinary.contains(S) && isa<UnaryExprOrTypeTraitExpr>(S))
          Search.Found.remove(LibraryOption);
      });
      // The search has read its operands, but not the types in them.
      Ordinary.insert_range(S->children());
      return true;
    }
    allowPartsOf(S);
    if (const auto *Call = dyn_cast<CallExpr>(S))
      checkArguments(Call);
    // A reference to a whole array has its bounds in its type.
    if (const VarDecl *Array = variableIn(S);
        Array && !Decayed.contains(S) && Array->getType()->isArrayType())
      fix(S, [&](SettingSearch &Search) { Search.readBounds(Array); });
    return true;
  }

  std::set<FixedSetting> Fixed;

private:
  static bool isFolded(const Stmt *S) {
    const auto *Cast = dyn_cast<CastExpr>(S);
    return isa<ConstantExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr,
               OffsetOfExpr, ChooseExpr, RequiresExpr, GCCAsmStmt>(S) ||
           (Cast && Cast->getCastKind() == CK_NullToPointer);
  }

  static const VarDecl *variableIn(const Stmt *S) {
    if (const auto *Member = dyn_cast<MemberExpr>(S))
      return dyn_cast<VarDecl>(Member->getMemberDecl());
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  }

  /// A value that only has a name here counts where that name is used.
  void allowPartsOf(const Decl *D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      Ordinary.insert(Function->getBody());
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
        for (const CXXCtorInitializer *Part : Constructor->inits())
          Ordinary.insert(Part->getInit());
      // The helper asks the runtime for the kernel's limit.
      for (const auto *Limit : D->specific_attrs<CUDALaunchBoundsAttr>())
        Ordinary.insert_range(
            std::array{Limit->getMaxThreads(), Limit->getMinBlocks()});
    } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
      Ordinary.insert(Variable->getInit());
      // An inner bound is a stride, on which only a kernel's proof rests.
      for (auto [Depth, Bound] : llvm::enumerate(boundsOf(Variable)))
        if (!Depth || !OnDevice)
          allowConstant(Bound);
    } else if (const auto *Field = dyn_cast<FieldDecl>(D)) {
      Ordinary.insert(Field->getInClassInitializer());
    } else if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D)) {
      allowConstant(Enumerator->getInitExpr());
    } else if (const auto *Assertion = dyn_cast<StaticAssertDecl>(D)) {
      allowConstant(Assertion->getAssertExpr());
    }
  }

  void allowConstant(const Expr *E) {
    while (isa_and_present<ConstantExpr, ImplicitCastExpr>(E)) {
      Wrappers.insert(E);
      E = cast<Expr>(*E->child_begin());
    }
    Ordinary.insert(E);
  }

  void allowPartsOf(const Stmt *S) {
    const auto *If = dyn_cast<IfStmt>(S);
    // The children of a declaration would include the bounds of its arrays.
    if (!isa<DeclStmt>(S))
      for (const Stmt *Kid : S->children())
        if (!If || !If->isConstexpr() || Kid != If->getCond())
          Ordinary.insert(Kid);
    if (const auto *List = dyn_cast<InitListExpr>(S);
        List && List->getSyntacticForm())
      Ordinary.insert_range(List->getSyntacticForm()->children());
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S))
      Ordinary.insert(Loop->getRangeInit());
    if (const auto *Marked = dyn_cast<AttributedStmt>(S))
      for (const Attr *Each : Marked->getAttrs())
        if (const auto *Hint = dyn_cast<LoopHintAttr>(Each))
          allowConstant(Hint->getValue());
    if (const auto *Cast = dyn_cast<CastExpr>(S);
        Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
      Decayed.insert(Cast->getSubExpr()->IgnoreParens());
    // A template's pattern has no conversions yet, and its instances do.
    if (const auto *E = dyn_cast<Expr>(S); E && E->isInstantiationDependent())
      Decayed.insert_range(S->children());
  }

  /// A fix writes such a conversion out, with the type that this build has.
  bool narrows(const Expr *Argument) const {
    const QualType To = Argument->getType(),
                   From = Argument->IgnoreParenImpCasts()->getType();
    return !Argument->isTypeDependent() && To->isIntegerType() &&
           From->isIntegerType() &&
           Outer.Context.getTypeSize(From) > Outer.Context.getTypeSize(To);
  }

  /// Arguments choose among overloads: 0 is a pointer too, and a pointer to a
  /// row has the row's length in its type.
  void checkArguments(const CallExpr *Call) {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreImplicit());
    const auto *Member = dyn_cast<MemberExpr>(Call->getCallee());
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee || !Outer.Places.isUserCode(Callee->getLocation()))
      return;
    bool IsOverloaded = (Name && Name->hadMultipleCandidates()) ||
                        (Member && Member->hadMultipleCandidates());
    for (const Expr *Argument : Call->arguments()) {
      const Expr *Bare = Argument->IgnoreParenImpCasts();
      const VarDecl *Array = variableIn(Bare);
      if (IsOverloaded && isa<IntegerLiteral>(Bare))
        fix(Bare, [&](SettingSearch &Search) { Search.read(Bare); });
      else if (isa<CUDAKernelCallExpr>(Call) && narrows(Argument))
        fix(Bare,
            [&](SettingSearch &Search) { Search.read(Argument->getType()); });
      else if ((IsOverloaded || Callee->isTemplateInstantiation()) && Array &&
               boundsOf(Array).size() > 1)
        fix(Bare, [&](SettingSearch &Search) { Search.readBounds(Array); });
    }
  }

  /// An explicit instantiation is taken to use any constant that it names.
  void checkExplicitUses(const Decl *D) {
    const auto *Named = dyn_cast<NamedDecl>(D);
    if (!Named || !Named->getIdentifier() || D->getParentFunctionOrMethod())
      return;
    for (const Span &Where : Explicit.naming(Named->getName())) {
      SettingSearch Search(Outer);
      Search.read(D);
      for (llvm::StringRef Macro : Search.Found)
        Fixed.insert({Macro.str(), Where});
    }
  }

  void fix(const Stmt *Use, llvm::function_ref<void(SettingSearch &)> Read) {
    if (Wrappers.contains(Use))
      return;
    SettingSearch Search(Outer);
    Read(Search);
    for (llvm::StringRef Macro : Search.Found)
      Fixed.insert({Macro.str(), Outer.Places.expanded(Use->getBeginLoc())});
  }

  UnitLowering &Outer;
  const ExplicitInstances Explicit;
  bool OnDevice = false;
  llvm::DenseSet<const Stmt *> Ordinary, Decayed;
  /// What Clang puts around a constant that is ordinary.
  llvm::DenseSet<const Stmt *> Wrappers;
};

} // namespace

bool dependsOnSetting(UnitLowering &Outer, const Expr *E) {
  SettingSearch Search(Outer);
  Search.read(E);
  return !Search.Found.empty() || Search.ReadsMadeString;
}

std::vector<FixedSetting> findFixedSettings(UnitLowering &Outer) {
  FixedSettingFinder Finder(Outer);
  for (const Decl *D : Outer.Context.getTranslationUnitDecl()->noload_decls())
    if (Outer.Places.isUserCode(D->getLocation()))
      Finder.TraverseDecl(D);
  Finder.Fixed.insert(Outer.Unseen.respelledSettings().begin(),
                      Outer.Unseen.respelledSettings().end());
  return {Finder.Fixed.begin(), Finder.Fixed.end()};
}

} // namespace launchfix
