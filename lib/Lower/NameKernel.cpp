// A launch picks its kernel by overloading and deduction; the helper gets no
// arguments to pick it by, so it needs a name that means one function.

#include "Lower/IdentifyFunction.h"
#include "Lower/Lowering.h"
#include "Lower/TypeWriter.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace launchfix {
namespace {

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

bool hasDefault(const NamedDecl *Parameter) {
  const auto *OfType = dyn_cast<TemplateTypeParmDecl>(Parameter);
  return OfType && OfType->hasDefaultArgument();
}

/// The texts of the first Count types, as a list.
TypeWriter::Text listOf(unsigned Count,
                        llvm::function_ref<TypeWriter::Text(unsigned)> Write) {
  std::string List;
  for (unsigned At = 0; At < Count; ++At) {
    const TypeWriter::Text Each = Write(At);
    if (!Each)
      return std::nullopt;
    List += (At ? ", " : "") + *Each;
  }
  return List;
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

  const TypeWriter Types(Outer, Holder, Launch);
  if (!isOverloaded(Code, Kernel, Name)) {
    const FunctionTemplateDecl *Template = Kernel->getPrimaryTemplate();
    if (!Template)
      return Text;
    const TemplateParameterList &Parameters =
        *Template->getTemplateParameters();
    if (!Parameters.hasParameterPack() &&
        Name->getNumTemplateArgs() == Parameters.size())
      return Text;
    const unsigned Given = Name->getNumTemplateArgs();
    const bool IsOpen = !Name->hasExplicitTemplateArgs();
    // A default may follow from what is written, which a cast leaves it to do.
    if (IsOpen ||
        (Given > 0 && !Parameters.hasParameterPack() &&
         Written.ends_with(">") &&
         llvm::none_of(llvm::drop_begin(Parameters, Given), hasDefault)))
      if (const auto Rest = listOf(Parameters.size() - Given, [&](unsigned At) {
            return Types.templateArgument(Given + At);
          }))
        return IsOpen ? Text + "<" + *Rest + ">"
                      : Text.insert(Text.size() - 1, ", " + *Rest);
  }

  const std::optional<size_t> Telling = tellingParameters(Code, Kernel);
  const auto List = listOf(Telling.value_or(Kernel->getNumParams()),
                           [&](unsigned At) { return Types.parameter(At); });
  if (!List)
    return "";
  if (Telling)
    return "launchfix::overload<" + *List + ">::of(" + Text + ")";
  return "static_cast<void (*)(" + *List + ")>(" + Text + ")";
}

} // namespace launchfix
