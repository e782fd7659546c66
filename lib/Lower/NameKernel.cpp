// A launch picks its kernel by overloading and deduction; the helper gets no
// arguments to pick it by, so it needs a name that means one function.

#include "Lower/IdentifyFunction.h"
#include "Lower/LostDeclarations.h"
#include "Lower/Lowering.h"
#include "Source/Tokens.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Lex/Lexer.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace launchfix {
namespace {

/// Writes types in terms of the template parameters around the launch, so that
/// one text serves each instantiation.
class TypeWriter {
public:
  TypeWriter(UnitLowering &Outer, const FunctionDecl *Holder,
             const CUDAKernelCallExpr *Launch)
      : Outer(Outer), Holder(Holder), Launch(Launch),
        Context(Holder->getASTContext()), Policy(Context.getPrintingPolicy()) {
    Policy.SuppressUnwrittenScope = true;
    for (const Expr *Argument : Launch->arguments())
      bindLambda(Argument);
    for (const DeclContext *Scope = Holder; Scope; Scope = Scope->getParent()) {
      if (const auto *F = dyn_cast<FunctionDecl>(Scope);
          F && F->getPrimaryTemplate() && F->isTemplateInstantiation())
        bind(F->getTemplateInstantiationPattern()->getDescribedTemplate(),
             *F->getTemplateSpecializationArgs());
      if (const auto *C = dyn_cast<ClassTemplateSpecializationDecl>(Scope);
          C && !C->isExplicitSpecialization() &&
          isa<ClassTemplateDecl *>(C->getSpecializedTemplateOrPartial()))
        bind(C->getSpecializedTemplate(), C->getTemplateArgs());
    }
    bindAliases(Launch);
  }

  std::string write(QualType T) {
    // size_t, or the user's `real`, is another type in another build.
    const auto *Alias = T->getAs<TypedefType>();
    if (Alias && !T->getAs<SubstTemplateTypeParmType>() &&
        Alias->getDecl()->getDeclContext()->getRedeclContext()->isFileContext())
      return qualified(T);
    if (!T->isPointerType() || T.hasQualifiers())
      T = T.getCanonicalType();
    for (const auto &[Bound, Name] : Parameters)
      if (Bound == T.getCanonicalType() || Bound.withConst() == T)
        return Bound.withConst() == T && Bound != T ? "const " + Name : Name;
    if (T->isPointerType() && !T.hasQualifiers() &&
        !T->isFunctionPointerType() && !T->getPointeeType()->isArrayType())
      return write(T->getPointeeType()) + " *";
    std::string Name = qualified(T);
    Failed |= llvm::StringRef(Name).contains("(lambda") ||
              llvm::StringRef(Name).contains("(unnamed");
    return Name;
  }

  /// The type of a kernel's parameter. Where a macro spells it, as one that
  /// chooses between CUDA and HIP does, another build has another type.
  std::string write(QualType T, TypeLoc Written) {
    for (const auto &[Lambda, Name] : ConstLambdas)
      if (Lambda == T.getCanonicalType())
        return Name;
    if (!Written)
      return write(T);
    Written = Written.getUnqualifiedLoc();
    if (llvm::StringRef Macro = macroFor(Written); !Macro.empty())
      return (T.isConstQualified() ? "const " : "") + Macro.str();
    const auto Pointer = Written.getAs<PointerTypeLoc>();
    if (!Pointer || T.hasQualifiers() || !Written.getBeginLoc().isMacroID())
      return write(T);
    return write(T->getPointeeType(), Pointer.getPointeeLoc()) + " *";
  }

  bool Failed = false;

private:
  /// The macro that is all of Written, if it stays defined.
  llvm::StringRef macroFor(TypeLoc Written) const {
    const SourceManager &Sources = Context.getSourceManager();
    if (!Written.getBeginLoc().isMacroID())
      return "";
    const CharSourceRange Text = Lexer::makeFileCharRange(
        CharSourceRange::getTokenRange(Written.getSourceRange()), Sources,
        Context.getLangOpts());
    const llvm::StringRef Name =
        Lexer::getSourceText(Text, Sources, Context.getLangOpts());
    const auto Known = Context.Idents.find(Name);
    return Known != Context.Idents.end() &&
                   Known->second->hasMacroDefinition() &&
                   !Outer.Code.InnerNames.contains(Name)
               ? Name
               : "";
  }

  /// A name for T that no local variable or member hides.
  std::string qualified(QualType T) const {
    std::string Name = TypeName::getFullyQualifiedName(T, Context, Policy);
    std::vector<Token> Words = tokenize(Name);
    bool MayBeHidden = false;
    for (auto [Index, Word] : llvm::enumerate(Words))
      MayBeHidden |= (Index == 0 || Words[Index - 1] != "::") &&
                     mayBeHidden(Outer, Word.Text, Launch, Holder);
    return TypeName::getFullyQualifiedName(T, Context, Policy,
                                           /*WithGlobalNsPrefix=*/MayBeHidden);
  }

  void bindLambda(const Expr *Argument) {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Argument->IgnoreUnlessSpelledInSource());
    const CXXRecordDecl *Class =
        Name ? Name->getType()->getAsCXXRecordDecl() : nullptr;
    if (!Class || !Class->isLambda() || isa<ParmVarDecl>(Name->getDecl()))
      return;
    const QualType Declared = Name->getDecl()->getType().getCanonicalType(),
                   Passed = Argument->getType().getCanonicalType();
    if (Declared == Passed || Declared == Passed.withConst())
      (Declared == Passed ? Parameters : ConstLambdas)
          .emplace_back(Passed,
                        "decltype(" + Name->getDecl()->getNameAsString() + ")");
  }

  /// The local aliases that the launch itself names, such as the scalar_t that
  /// each case of a dispatching macro declares.
  void bindAliases(const Stmt *S) {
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
        Parameters.emplace_back(Alias->desugar().getCanonicalType(),
                                Alias->getDecl()->getName());
    }
    for (const Stmt *Child : S->children())
      bindAliases(Child);
  }

  void bind(const TemplateDecl *Template, const TemplateArgumentList &Values) {
    if (!Template)
      return;
    for (auto [Parameter, Value] :
         llvm::zip(*Template->getTemplateParameters(), Values.asArray()))
      if (Value.getKind() == TemplateArgument::Type &&
          Parameter->getIdentifier() && !Parameter->isImplicit())
        Parameters.emplace_back(Value.getAsType().getCanonicalType(),
                                Parameter->getName());
  }

  UnitLowering &Outer;
  const FunctionDecl *Holder;
  const CUDAKernelCallExpr *Launch;
  const ASTContext &Context;
  PrintingPolicy Policy;
  std::vector<std::pair<QualType, std::string>> Parameters;
  /// Their names add a `const`, which only a list of parameters ignores.
  std::vector<std::pair<QualType, std::string>> ConstLambdas;
};

/// A library may declare functions that this parse has not seen. A test looks
/// for names that are missing here in the toolkit's own headers.
bool isLibraryName(const Survey &Code, const FunctionDecl *Kernel) {
  static const llvm::Regex OfToolkit(
      "^(norm|(tex|surf)([123]D|Cubemap).*|h2?(ceil|cos|exp|floor|log|rcp|rint|"
      "r?sqrt|sin|tanh|trunc)(2|10|_approx)?|make_.*4_(16|32)a|cuCfmaf?|"
      "(curn?and|Philox_|skipahead).*|mulhilo32|para_rec|temper(_single)?)$");
  using tooling::stdlib::Symbol;
  const llvm::StringRef Name = Kernel->getName();
  // Another build may include the standard header that has the name.
  return Code.SeesUnknownNames || OfToolkit.match(Name) ||
         roleOf(Name) != Role::Unknown ||
         Symbol::named("", Name, tooling::stdlib::Lang::C) ||
         (Code.OpensStd && Symbol::named("std::", Name));
}

bool isOverloaded(const Survey &Code, const FunctionDecl *Kernel,
                  const DeclRefExpr *Name) {
  auto Found = Kernel->getDeclContext()->getRedeclContext()->lookup(
      Kernel->getDeclName());
  return Name->hadMultipleCandidates() || isLibraryName(Code, Kernel) ||
         std::distance(Found.begin(), Found.end()) > 1;
}

/// Whether a name without qualifier finds the kernel only through the types of
/// the launch's arguments.
bool needsArguments(const FunctionDecl *Kernel, const DeclRefExpr *Name,
                    const CUDAKernelCallExpr *Launch,
                    const FunctionDecl *Holder) {
  const DeclContext *Home = Kernel->getDeclContext()->getRedeclContext();
  return !Name->hasQualifier() && !Home->Encloses(Holder) &&
         !Kernel->isInAnonymousNamespace() &&
         (Launch->usesADL() || Name->getFoundDecl() == Kernel);
}

/// How many parameters, from the first, tell the kernel from its namesakes.
/// None, if another begins with them all, or is a template or a library's.
std::optional<size_t> tellingParameters(const Survey &Code,
                                        const FunctionDecl *Kernel) {
  const DeclContext *Home = Kernel->getDeclContext()->getRedeclContext();
  auto IsElsewhere = [&](const FunctionDecl *Other) {
    return Other->getDeclName() == Kernel->getDeclName() &&
           !isa<CXXMethodDecl>(Other) &&
           !Home->Equals(Other->getDeclContext()->getRedeclContext());
  };
  if (isLibraryName(Code, Kernel) || llvm::any_of(Code.Functions, IsElsewhere))
    return std::nullopt;
  auto TypesOf = [](const FunctionDecl *D) {
    return D->getType()
        .getCanonicalType()
        ->castAs<FunctionProtoType>()
        ->getParamTypes();
  };
  llvm::ArrayRef<QualType> Own = TypesOf(Kernel);
  size_t Count = 0;
  for (const NamedDecl *Each : Home->lookup(Kernel->getDeclName())) {
    const auto *Other = dyn_cast<FunctionDecl>(Each);
    if (!Other || isStandard(Other))
      return std::nullopt;
    if (!declaresSameEntity(Other, Kernel))
      Count = std::max<size_t>(
          Count, llvm::mismatch(Own, TypesOf(Other)).first - Own.begin() + 1);
  }
  return Count > 0 && Count <= Own.size() ? std::optional(Count) : std::nullopt;
}

} // namespace

std::string nameKernel(UnitLowering &Outer, const CUDAKernelCallExpr *Launch,
                       const FunctionDecl *Holder, llvm::StringRef Written) {
  const Survey &Code = Outer.Code;
  const FunctionDecl *Kernel = Launch->getDirectCallee();
  // A parameter of a function or of a template is one function already.
  if (!Kernel ||
      isa<SubstNonTypeTemplateParmExpr>(Launch->getCallee()->IgnoreParens()))
    return Written.str();
  const auto *Name =
      dyn_cast<DeclRefExpr>(Launch->getCallee()->IgnoreParenImpCasts());
  if (!Name)
    return "";
  std::string Text = Written.str();
  if (needsArguments(Kernel, Name, Launch, Holder))
    if (const auto *Home = dyn_cast<NamespaceDecl>(Kernel->getDeclContext()))
      Text = "::" + Home->getQualifiedNameAsString() + "::" + Text;

  TypeWriter Types(Outer, Holder, Launch);
  std::vector<std::string> Pieces;
  if (!isOverloaded(Code, Kernel, Name)) {
    const FunctionTemplateDecl *Template = Kernel->getPrimaryTemplate();
    if (!Template)
      return Text;
    const TemplateParameterList &Parameters =
        *Template->getTemplateParameters();
    if (!Parameters.hasParameterPack() &&
        Name->getNumTemplateArgs() == Parameters.size())
      return Text;
    // Write out the deduced types; what follows them has a default.
    bool IsComplete = !Name->hasExplicitTemplateArgs();
    bool IsDefaulted = false;
    for (const TemplateArgument &Value :
         Kernel->getTemplateSpecializationArgs()->asArray()) {
      IsDefaulted |= Value.getKind() != TemplateArgument::Type;
      if (!IsDefaulted)
        Pieces.push_back(Types.write(Value.getAsType()));
    }
    if (IsComplete && !IsDefaulted && !Types.Failed)
      return Text + "<" + llvm::join(Pieces, ", ") + ">";
  }

  Pieces.clear();
  Types.Failed = false;
  std::optional<size_t> Telling = tellingParameters(Code, Kernel);
  for (auto [T, Parameter] : llvm::zip(
           Kernel->getType()->castAs<FunctionProtoType>()->getParamTypes(),
           Kernel->parameters().take_front(Telling.value_or(SIZE_MAX)))) {
    const TypeSourceInfo *Spelled = Parameter->getTypeSourceInfo();
    Pieces.push_back(Types.write(T.getUnqualifiedType(),
                                 Spelled && !Kernel->isTemplateInstantiation()
                                     ? Spelled->getTypeLoc()
                                     : TypeLoc()));
  }
  if (Types.Failed)
    return "";
  if (Telling)
    return "launchfix::overload<" + llvm::join(Pieces, ", ") + ">::of(" + Text +
           ")";
  return "static_cast<void (*)(" + llvm::join(Pieces, ", ") + ")>(" + Text +
         ")";
}

} // namespace launchfix
