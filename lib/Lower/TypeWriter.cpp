#include "Lower/TypeWriter.h"
#include "Lower/LostDeclarations.h"
#include "Source/Tokens.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchfix {

TypeWriter::TypeWriter(UnitLowering &Outer, const FunctionDecl *Holder,
                       const CUDAKernelCallExpr *Launch)
    : Outer(Outer), Holder(Holder), Kernel(Launch->getDirectCallee()),
      Launch(Launch), Context(Holder->getASTContext()) {
  for (const Expr *Argument : Launch->arguments())
    bindLambda(Argument);
  bindTemplates();
  bindAliases(Launch);
}

/// A member that is defined outside its class names the parameters anew.
void TypeWriter::bindTemplates() {
  llvm::SmallVector<const TemplateParameterList *> Renamed;
  for (const DeclContext *Scope = Holder; Scope; Scope = Scope->getParent()) {
    if (const auto *F = dyn_cast<FunctionDecl>(Scope);
        F && F->getTemplateInstantiationPattern()) {
      const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
      for (unsigned At = 0; At < Pattern->getNumTemplateParameterLists(); ++At)
        Renamed.push_back(Pattern->getTemplateParameterList(At));
      if (F->getPrimaryTemplate())
        bind(F, Pattern->getDescribedTemplateParams(),
             *F->getTemplateSpecializationArgs());
    }
    if (const auto *C = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
        C && C->getTemplateInstantiationPattern())
      bind(C,
           Renamed.empty() ? C->getTemplateInstantiationPattern()
                                 ->getDescribedTemplateParams()
                           : Renamed.pop_back_val(),
           C->getTemplateInstantiationArgs());
  }
}

void TypeWriter::bind(const Decl *Instance,
                      const TemplateParameterList *Parameters,
                      const TemplateArgumentList &Values) {
  if (!Parameters)
    return;
  Levels.push_back({Instance, Parameters});
  for (auto [Parameter, Value] : llvm::zip(*Parameters, Values.asArray()))
    if (Value.getKind() == TemplateArgument::Type &&
        Parameter->getIdentifier() && !Parameter->isImplicit())
      Known.emplace_back(Value.getAsType().getCanonicalType(),
                         Parameter->getName());
}

/// The local aliases that the launch itself names, such as the scalar_t that
/// each case of a dispatching macro declares.
void TypeWriter::bindAliases(const Stmt *S) {
  if (!S || isa<LambdaExpr, StmtExpr, CXXDefaultArgExpr>(S))
    return;
  llvm::ArrayRef<TemplateArgumentLoc> Written;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    Written = Name->template_arguments();
  else if (const auto *Member = dyn_cast<MemberExpr>(S))
    Written = Member->template_arguments();
  for (const TemplateArgumentLoc &Each : Written) {
    if (Each.getArgument().getKind() != TemplateArgument::Type)
      continue;
    const auto *Alias = dyn_cast<TypedefType>(Each.getArgument().getAsType());
    if (Alias && Alias->getDecl()->getDeclContext()->isFunctionOrMethod())
      Known.emplace_back(Alias->desugar().getCanonicalType(),
                         Alias->getDecl()->getName());
  }
  for (const Stmt *Child : S->children())
    bindAliases(Child);
}

/// Null, unless Argument is just the name of a variable or a member, which it
/// may move or forward.
static const DeclaratorDecl *variableOf(const Expr *Argument) {
  if (const auto *Call =
          dyn_cast<CallExpr>(Argument->IgnoreUnlessSpelledInSource());
      Call &&
      llvm::is_contained({clang::Builtin::BImove, clang::Builtin::BIforward},
                         Call->getBuiltinCallee()))
    return variableOf(Call->getArg(0));
  const auto *Name =
      dyn_cast<DeclRefExpr>(Argument->IgnoreUnlessSpelledInSource());
  const auto *Member =
      dyn_cast<MemberExpr>(Argument->IgnoreUnlessSpelledInSource());
  if (Member && Member->isImplicitAccess())
    return dyn_cast<FieldDecl>(Member->getMemberDecl());
  return Name && !Name->hasQualifier() ? dyn_cast<VarDecl>(Name->getDecl())
                                       : nullptr;
}

void TypeWriter::bindLambda(const Expr *Argument) {
  const DeclaratorDecl *Variable = variableOf(Argument);
  const CXXRecordDecl *Class =
      Variable ? Variable->getType()->getAsCXXRecordDecl() : nullptr;
  if (Class && Class->isLambda() && !isa<ParmVarDecl>(Variable))
    Known.emplace_back(Variable->getType().getCanonicalType(),
                       "decltype(" + Variable->getNameAsString() + ")");
}

/// Whether Use stands for a parameter of the template that made Instance.
static bool belongsTo(const SubstTemplateTypeParmType *Use,
                      const Decl *Instance) {
  const auto *Function = dyn_cast<FunctionDecl>(Instance);
  return declaresSameEntity(Use->getAssociatedDecl(), Instance) ||
         (Function && declaresSameEntity(Use->getAssociatedDecl(),
                                         Function->getPrimaryTemplate()));
}

static TypeLoc pointeeOf(TypeLoc Written) {
  const auto Star = Written
                        ? Written.getUnqualifiedLoc().getAs<PointerTypeLoc>()
                        : PointerTypeLoc();
  return Star ? Star.getPointeeLoc() : TypeLoc();
}

/// Before any conversion.
TypeWriter::Spelled TypeWriter::typeOf(const Expr *Argument) const {
  const Expr *Bare = Argument->IgnoreUnlessSpelledInSource();
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Argument->IgnoreImplicit()))
    return {Cast->getType(), Cast->getTypeInfoAsWritten()->getTypeLoc()};
  if (const DeclaratorDecl *Variable = variableOf(Argument);
      Variable && Variable->getTypeSourceInfo() &&
      !Variable->getType()->isReferenceType())
    return {Bare->getType(), Variable->getTypeSourceInfo()->getTypeLoc()};
  return {Bare->getType()};
}

/// The part of Given that stands where Pattern has the kernel's template
/// parameter Index. Its type is null if that part is hidden in a parameter of
/// the code around the launch, as the T of a `T *` is in a `Pointer`.
std::optional<TypeWriter::Spelled>
TypeWriter::deduce(unsigned Index, QualType Pattern, Spelled Given) const {
  if (const auto *Use = dyn_cast<SubstTemplateTypeParmType>(Pattern))
    return Use->getIndex() == Index && !Use->getPackIndex()
               ? std::optional(Given)
               : std::nullopt;
  const auto *Use = Given.Type->getAs<SubstTemplateTypeParmType>();
  const bool IsHidden = Use && llvm::any_of(Levels, [&](const Level &Each) {
                          return belongsTo(Use, Each.Instance);
                        });
  std::optional<Spelled> Found;
  const auto *Wanted = dyn_cast<TemplateSpecializationType>(Pattern);
  const auto *Instance = dyn_cast<TemplateSpecializationType>(Given.Type);
  if (isa<PointerType>(Pattern) && Given.Type->isPointerType()) {
    Found = deduce(Index, Pattern->getPointeeType(),
                   {Given.Type->getPointeeType(), pointeeOf(Given.Written)});
  } else if (Wanted) {
    const bool IsAlike = Instance && !Instance->isTypeAlias() &&
                         !Wanted->isTypeAlias() &&
                         Context.hasSameUnqualifiedType(Pattern, Given.Type);
    for (auto [At, Each] : llvm::enumerate(Wanted->template_arguments()))
      if (!Found && Each.getKind() == TemplateArgument::Type)
        Found =
            deduce(Index, Each.getAsType(),
                   IsAlike && At < Instance->template_arguments().size()
                       ? Spelled{Instance->template_arguments()[At].getAsType(),
                                 {},
                                 true}
                       : Spelled{Each.getAsType().getCanonicalType()});
  }
  return Found && IsHidden ? Spelled() : Found;
}

/// Whether Argument is a variable whose type differs between instances, and
/// whose name the launch can repeat: not in a pack, nor in a macro's body.
bool TypeWriter::isDependentVariable(const Expr *Argument) const {
  if (!variableOf(Argument) ||
      chevronLevel(Context.getSourceManager(), Launch).isMacroID())
    return false;
  for (const auto *Other : llvm::make_first_range(Outer.Code.Launches))
    if (Other->getRParenLoc() == Launch->getRParenLoc())
      for (const Expr *Each : Other->arguments())
        if (Each->isTypeDependent() && !isa<PackExpansionExpr>(Each) &&
            Each->getBeginLoc() == Argument->getBeginLoc())
          return true;
  return false;
}

/// Whether Variable is an `F &&`, whose F is a reference in some instances.
static bool isForwarding(const DeclaratorDecl *Variable) {
  const auto *Reference = dyn_cast<ReferenceType>(Variable->getType());
  return Reference && !Reference->isSpelledAsLValue() &&
         isa<SubstTemplateTypeParmType>(Reference->getPointeeTypeAsWritten());
}

/// Part is all or a piece of the type of Argument. What only this instance has
/// is no name for it, if the variable can give one.
TypeWriter::Text TypeWriter::ofArgument(const Expr *Argument,
                                        Spelled Part) const {
  const llvm::SaveAndRestore Scope(Varies, isDependentVariable(Argument));
  return Varies && isForwarding(variableOf(Argument)) ? std::nullopt
                                                      : write(Part);
}

/// Whether another build could give Holder a nearer namespace of this name.
/// The fix itself may bring the word `std`, so no such build is looked for.
static bool mayHideScope(const UnitLowering &Outer, llvm::StringRef Name,
                         const FunctionDecl *Holder) {
  return Holder->getEnclosingNamespaceContext()->isNamespace() &&
         (Name == "std" || Outer.Unseen.isRedeclared(Name));
}

/// The type of a copy of the variable. A list of parameters ignores `const`.
TypeWriter::Text TypeWriter::ofVariable(const Expr *Argument,
                                        bool IsInList) const {
  const DeclaratorDecl *Variable = variableOf(Argument);
  if (!Variable ||
      Variable->getType().getNonReferenceType().isRestrictQualified())
    return std::nullopt;
  std::string Declared = "decltype(" + Variable->getNameAsString() + ")";
  if (IsInList && !Variable->getType()->isReferenceType())
    return Declared;
  auto MayBeMacro = [&](llvm::StringRef Word) {
    return Outer.Unseen.isSetting(Word) ||
           Outer.PP.getIdentifierInfo(Word)->hadMacroDefinition();
  };
  if (!isDependentVariable(Argument) || MayBeMacro("decay") ||
      MayBeMacro("type"))
    return std::nullopt;
  // The runtime's header includes <utility>.
  const std::string Scope =
      mayHideScope(Outer, "std", Holder) ? "::std" : "std";
  return "typename " + Scope + "::decay<" + Declared + ">::type";
}

TypeWriter::Text TypeWriter::templateArgument(unsigned Index) const {
  const TemplateArgument &Value =
      Kernel->getTemplateSpecializationArgs()->get(Index);
  if (Value.getKind() != TemplateArgument::Type)
    return std::nullopt;
  const QualType Wanted = Value.getAsType().getCanonicalType();
  const llvm::ArrayRef<TemplateArgumentLoc> Explicit =
      cast<DeclRefExpr>(Launch->getCallee()->IgnoreParenImpCasts())
          ->template_arguments();
  if (Index < Explicit.size() &&
      Explicit[Index].getArgument().getKind() == TemplateArgument::Type)
    return write({Explicit[Index].getArgument().getAsType(),
                  Explicit[Index].getTypeSourceInfo()->getTypeLoc()});

  bool IsHidden = false;
  Text ByVariable;
  for (auto [Parameter, Argument] :
       llvm::zip(Kernel->parameters(), Launch->arguments())) {
    std::optional<Spelled> Part =
        deduce(Index, Parameter->getType(), typeOf(Argument));
    if (!Part)
      continue;
    if (!Part->Type.isNull() && !Wanted.hasQualifiers())
      Part->Type = Part->Type.getLocalUnqualifiedType();
    const bool IsSame =
        !Part->Type.isNull() && Context.hasSameType(Part->Type, Wanted);
    if (Text Name = IsSame ? ofArgument(Argument, *Part) : std::nullopt)
      return Name;
    const bool IsDependent = isDependentVariable(Argument);
    if (IsDependent && !ByVariable &&
        isa<SubstTemplateTypeParmType>(Parameter->getType()))
      ByVariable = ofVariable(Argument, /*IsInList=*/false);
    // Only a list of parameters ignores the `const` in an F.
    IsHidden |= IsDependent || Part->Type.isNull() ||
                (!IsSame && Context.hasSameUnqualifiedType(Part->Type, Wanted));
  }
  return IsHidden ? ByVariable : byValue(Wanted);
}

/// T without its qualifiers. An alias that holds a `__restrict__` goes too:
/// GCC keeps that where a template puts it into a list of parameters.
TypeWriter::Spelled TypeWriter::inList(Spelled T) {
  T.Type = T.Type.getLocalUnqualifiedType();
  return T.Type.isRestrictQualified()
             ? Spelled{T.Type.getUnqualifiedType(), {}, T.IsExact}
             : T;
}

TypeWriter::Text TypeWriter::parameter(unsigned Index) const {
  const ParmVarDecl *Parameter = Kernel->getParamDecl(Index);
  const QualType Wanted = Parameter->getType();
  const TypeSourceInfo *Written = Parameter->getTypeSourceInfo();
  if (!Kernel->isTemplateInstantiation())
    return write(
        inList({Wanted, Written ? Written->getTypeLoc() : TypeLoc(), true}));
  // Under GCC, no cast fits a template that has it from an alias template.
  if (const auto *Alias = Wanted->getAs<TemplateSpecializationType>();
      Alias && Alias->isTypeAlias() &&
      Alias->getAliasedType().isRestrictQualified())
    return std::nullopt;
  if (Text Name = write(inList({Wanted, {}, true})))
    return Name;

  const Expr *Argument = Launch->getArg(Index);
  const Spelled Given = inList(typeOf(Argument));
  if (Context.hasSameUnqualifiedType(Given.Type, Wanted)) {
    if (Text Name = ofArgument(Argument, Given))
      return Name;
    if (Text Name = ofVariable(Argument, /*IsInList=*/true))
      return Name;
  }
  return byValue(Wanted.getCanonicalType().getUnqualifiedType());
}

TypeWriter::Text TypeWriter::write(Spelled T) const {
  const clang::Type *Bare = T.Type.getTypePtr();
  if (T.Type.isLocalVolatileQualified() || T.Type.isRestrictQualified() ||
      Bare->isFunctionPointerType() || Bare->isUndeducedType())
    return byValue(T.Type);
  if (T.Written)
    T.Written = T.Written.getUnqualifiedLoc();
  if (T.Type.isLocalConstQualified()) {
    const Text Name = write({QualType(Bare, 0), T.Written, T.IsExact});
    if (!Name)
      return std::nullopt;
    return Name->back() == '*' ? *Name + "const" : "const " + *Name;
  }
  // Where a macro spells it, another build may have another type.
  if (const llvm::StringRef Macro = macroFor(T.Written); !Macro.empty())
    return Macro.str();

  if (isa<PointerType>(Bare) && !Bare->getPointeeType()->isArrayType()) {
    const Text Name =
        write({Bare->getPointeeType(), pointeeOf(T.Written), T.IsExact});
    return Name ? Text(*Name + (Name->back() == '*' ? "*" : " *")) : Name;
  }
  if (isa<SubstTemplateTypeParmType, TypedefType>(Bare))
    return ownName(Bare);
  if (isa<TemplateSpecializationType>(Bare))
    return instance(Bare);
  if (isa<AutoType, UsingType, ParenType, DecayedType>(Bare))
    return write(
        {Bare->getLocallyUnqualifiedSingleStepDesugaredType(), {}, T.IsExact});
  const bool IsExact =
      T.IsExact || (T.Written && T.Written.getType() == T.Type);
  return IsExact && isa<BuiltinType>(Bare) ? qualified(T.Type)
                                           : byValue(T.Type);
}

namespace {

/// Stops at a declaration that hides Alias from the launch.
struct NamesakeFinder : ConstDynamicRecursiveASTVisitor {
  NamesakeFinder(const NamedDecl *Alias, SourceLocation Launch)
      : Alias(Alias), Launch(Launch) {}

  bool isBefore(SourceLocation One, SourceLocation Other) const {
    return One.isValid() && Other.isValid() &&
           Alias->getASTContext().getSourceManager().isBeforeInTranslationUnit(
               One, Other);
  }

  bool dataTraverseStmtPre(const Stmt *S) override {
    return isa<DeclStmt>(S) || !isBefore(S->getEndLoc(), Launch);
  }

  bool VisitNamedDecl(const NamedDecl *D) override {
    return D->getDeclName() != Alias->getDeclName() ||
           !isBefore(D->getLocation(), Launch) ||
           (!Alias->isCXXClassMember() &&
            !isBefore(Alias->getLocation(), D->getLocation()));
  }

  const NamedDecl *Alias;
  SourceLocation Launch;
};

} // namespace

bool TypeWriter::isHidden(const NamedDecl *Alias) const {
  NamesakeFinder Search(Alias, Launch->getBeginLoc());
  for (const FunctionDecl *In = Holder; In; In = functionAround(In))
    if (!Search.TraverseStmt(In->getBody()) ||
        llvm::any_of(In->parameters(), [&](const ParmVarDecl *Each) {
          return !Search.VisitNamedDecl(Each);
        }))
      return true;
  return false;
}

/// T is an alias, or has taken the place of a template's parameter.
TypeWriter::Text TypeWriter::ownName(const clang::Type *T) const {
  if (const auto *Alias = dyn_cast<TypedefType>(T)) {
    const DeclContext *Home =
        Alias->getDecl()->getDeclContext()->getRedeclContext();
    // size_t, or the user's `real`, is another type in another build.
    if (Home->isFileContext())
      return qualified(QualType(T, 0));
    if (!Home->Encloses(Holder))
      return byValue(QualType(T, 0));
    if (!isHidden(Alias->getDecl()))
      return Alias->getDecl()->getNameAsString();
    return write({Alias->desugar(),
                  Alias->getDecl()->getTypeSourceInfo()->getTypeLoc()});
  }
  const auto *Use = cast<SubstTemplateTypeParmType>(T);
  for (const Level &Each : Levels)
    if (belongsTo(Use, Each.Instance) && !Use->getPackIndex() &&
        Use->getIndex() < Each.Parameters->size()) {
      const NamedDecl *Parameter = Each.Parameters->getParam(Use->getIndex());
      return Parameter->isImplicit() || !Parameter->getIdentifier()
                 ? Text()
                 : Parameter->getNameAsString();
    }
  // This comes second, as a kernel may launch itself.
  if (belongsTo(Use, Kernel) && !Use->getPackIndex())
    return templateArgument(Use->getIndex());
  return byValue(QualType(T, 0));
}

/// `Span<T>`, where the template is no member and takes only types.
TypeWriter::Text TypeWriter::instance(const clang::Type *T) const {
  const auto *Instance = cast<TemplateSpecializationType>(T);
  const TemplateDecl *Template =
      Instance->getTemplateName().getAsTemplateDecl();
  const Text Whole = qualified(T->getCanonicalTypeInternal());
  if (!Whole || Instance->isTypeAlias() || !Template ||
      !Template->getDeclContext()->getRedeclContext()->isFileContext())
    return byValue(QualType(T, 0));
  std::string List;
  for (const TemplateArgument &Each : Instance->template_arguments()) {
    // A number that is a template's parameter differs between instances.
    if (Each.getKind() == TemplateArgument::Expression &&
        isa<SubstNonTypeTemplateParmExpr>(Each.getAsExpr()->IgnoreImplicit()))
      return std::nullopt;
    if (Each.getKind() != TemplateArgument::Type)
      return byValue(QualType(T, 0));
    const Text Name = write({Each.getAsType(), {}, true});
    if (!Name)
      return std::nullopt;
    List += (List.empty() ? "" : ", ") + *Name;
  }
  return Whole->substr(0, Whole->find('<')) + "<" + List + ">";
}

/// For a type whose origin is not known: any name that it has here.
TypeWriter::Text TypeWriter::byValue(QualType T) const {
  T = T.getCanonicalType();
  for (const auto &[Bound, Name] : Known)
    if (Bound == T || Bound.withConst() == T)
      return Bound == T ? Name : "const " + Name;
  if (!T->isPointerType() || T.hasQualifiers() || T->isFunctionPointerType() ||
      T->getPointeeType()->isArrayType())
    return Varies ? std::nullopt : qualified(T);
  const Text Name = byValue(T->getPointeeType());
  return Name ? Text(*Name + " *") : Name;
}

/// A name for T that no local variable or member hides.
TypeWriter::Text TypeWriter::qualified(QualType T) const {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  const std::string Name = TypeName::getFullyQualifiedName(T, Context, Policy);
  if (llvm::StringRef(Name).contains("(lambda") ||
      llvm::StringRef(Name).contains("(unnamed"))
    return std::nullopt;
  const std::vector<Token> Words = tokenize(Name);
  bool MayBeHidden = false;
  for (auto [Index, Word] : llvm::enumerate(Words)) {
    // No literal is the negation of the least long long.
    if (Word == "9223372036854775808" ||
        Word.Text.starts_with("9223372036854775808L") ||
        (Word.Is == Token::Word &&
         mayBecomeMacro(Outer, Word.Text, {}, Launch)))
      return std::nullopt;
    const bool IsScope = Index + 1 < Words.size() && Words[Index + 1] == "::";
    MayBeHidden |= (Index == 0 || Words[Index - 1] != "::") &&
                   (mayBeHidden(Outer, Word.Text, Launch, Holder) ||
                    (IsScope && mayHideScope(Outer, Word.Text, Holder)));
  }
  return TypeName::getFullyQualifiedName(T, Context, Policy,
                                         /*WithGlobalNsPrefix=*/MayBeHidden);
}

/// The macro that is all of Written, if it means the same at the launch.
llvm::StringRef TypeWriter::macroFor(TypeLoc Written) const {
  const SourceManager &Sources = Context.getSourceManager();
  if (!Written || !Written.getBeginLoc().isMacroID())
    return "";
  const CharSourceRange Text = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Written.getSourceRange()), Sources,
      Context.getLangOpts());
  const llvm::StringRef Name =
      Lexer::getSourceText(Text, Sources, Context.getLangOpts());
  const auto Word = Context.Idents.find(Name);
  if (Word == Context.Idents.end() || Outer.Code.InnerNames.contains(Name))
    return "";
  auto MeaningAt = [&](SourceLocation Place) {
    return Outer.PP
        .getMacroDefinitionAtLoc(Word->second, Sources.getExpansionLoc(Place))
        .getMacroInfo();
  };
  const MacroInfo *Meaning = MeaningAt(Launch->getBeginLoc());
  return Meaning && Meaning == MeaningAt(Written.getBeginLoc()) ? Name : "";
}

} // namespace launchfix
