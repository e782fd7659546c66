#include "Lower/GuessKernels.h"
#include "Lower/Lowering.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include <set>

using namespace clang;

namespace launchfix {

/// Whether two overloads differ only as one for float and one for double do.
static bool areAlike(const FunctionDecl *A, const FunctionDecl *B) {
  auto IsReal = [](const ParmVarDecl *D) {
    return D->getType()->getPointeeOrArrayElementType()->isRealFloatingType();
  };
  return llvm::equal(A->parameters(), B->parameters(),
                     [&](const ParmVarDecl *X, const ParmVarDecl *Y) {
                       return ASTContext::hasSameType(X->getType(),
                                                      Y->getType()) ||
                              (IsReal(X) && IsReal(Y));
                     });
}

/// The only kernel of that name that takes so many arguments, or its template.
static FunctionDecl *findCandidate(const CUDAKernelCallExpr *Launch) {
  const Expr *Callee = Launch->getCallee()->IgnoreParenImpCasts();
  llvm::SmallVector<const NamedDecl *> Named;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Callee))
    Named.push_back(Name->getDecl());
  else if (const auto *Lookup = dyn_cast<UnresolvedLookupExpr>(Callee))
    llvm::append_range(Named, Lookup->decls());
  llvm::SmallVector<FunctionDecl *> Fitting;
  for (const NamedDecl *Each : Named)
    if (auto *D = const_cast<FunctionDecl *>(
            Each->getUnderlyingDecl()->getAsFunction());
        D && D->hasAttr<CUDAGlobalAttr>() && !D->isInvalidDecl() &&
        D->getMinRequiredArguments() <= Launch->getNumArgs() &&
        Launch->getNumArgs() <= D->getNumParams())
      Fitting.push_back(D);
  auto IsRival = [&](const FunctionDecl *D) {
    return !areAlike(D, Fitting[0]);
  };
  return Fitting.empty() || llvm::any_of(Fitting, IsRival) ? nullptr
                                                           : Fitting[0];
}

namespace {

/// What is put in for the template arguments that are open.
struct Trial {
  QualType FirstType, OtherTypes;
  int Number;
};

} // namespace

static FunctionDecl *instantiate(Sema &Compiler, FunctionTemplateDecl *Template,
                                 const CUDAKernelCallExpr *Launch, Trial With) {
  ASTContext &Context = Compiler.Context;
  const SourceLocation Where = Launch->getBeginLoc();
  const auto *Name =
      dyn_cast<OverloadExpr>(Launch->getCallee()->IgnoreParenImpCasts());
  llvm::ArrayRef<TemplateArgumentLoc> Written;
  if (Name)
    Written = Name->template_arguments();

  TemplateArgumentListInfo Given;
  for (auto [Index, Parameter] :
       llvm::enumerate(*Template->getTemplateParameters())) {
    if (Index < Written.size() &&
        !Written[Index].getArgument().isInstantiationDependent()) {
      Given.addArgument(Written[Index]);
    } else if (isa<TemplateTypeParmDecl>(Parameter)) {
      if (Index >= Written.size() &&
          cast<TemplateTypeParmDecl>(Parameter)->hasDefaultArgument())
        break;
      Given.addArgument(Compiler.getTrivialTemplateArgumentLoc(
          std::exchange(With.FirstType, With.OtherTypes), {}, Where));
    } else if (const auto *Value = dyn_cast<NonTypeTemplateParmDecl>(Parameter);
               Value && Index < Written.size() &&
               Value->getType()->isIntegralOrEnumerationType()) {
      QualType T = Value->getType();
      int Number = T->isBooleanType() || T->isEnumeralType() ? 1 : With.Number;
      Given.addArgument(Compiler.getTrivialTemplateArgumentLoc(
          TemplateArgument(Context, Context.MakeIntValue(Number, T), T), T,
          Where));
    } else {
      break;
    }
  }

  DiagnosticErrorTrap Errors(Compiler.getDiagnostics());
  sema::TemplateDeductionInfo Deduction(Where);
  FunctionDecl *Instance = nullptr;
  if (Compiler.DeduceTemplateArguments(Template, &Given, Instance, Deduction) !=
      TemplateDeductionResult::Success)
    return nullptr;
  Compiler.InstantiateFunctionDefinition(Where, Instance, /*Recursive=*/true);
  return Errors.hasErrorOccurred() || Instance->isInvalidDecl() ||
                 !Instance->hasBody()
             ? nullptr
             : Instance;
}

static const FunctionDecl *guessKernel(Sema &Compiler,
                                       const CUDAKernelCallExpr *Launch) {
  FunctionDecl *Kernel = findCandidate(Launch);
  if (!Kernel || !Kernel->getDescribedFunctionTemplate())
    return Kernel && !Kernel->isDependentContext() ? Kernel : nullptr;
  const QualType Real = Compiler.Context.FloatTy,
                 Whole = Compiler.Context.IntTy;
  for (Trial Each : {Trial{Real, Whole, 32}, Trial{Whole, Real, 32},
                     Trial{Real, Real, 4}, Trial{Whole, Whole, 1}})
    if (FunctionDecl *Instance = instantiate(
            Compiler, Kernel->getDescribedFunctionTemplate(), Launch, Each))
      return Instance;
  return nullptr;
}

Survey surveyWithSketches(Sema &Compiler, Spans &Places) {
  Survey Found = survey(Compiler.Context, Places);
  std::set<Span> Resolved;
  for (auto [Launch, Holder] : Found.Launches)
    if (!Holder->isDependentContext() && !Launch->containsErrors())
      Resolved.insert(chevronsOf(Places, Launch));

  // The errors of a trial are not the user's.
  Compiler.getDiagnostics().setSuppressAllDiagnostics(true);
  decltype(Found.Sketches) Sketches;
  bool MayHaveInstantiated = false;
  for (auto [Launch, Holder] : Found.Launches) {
    if (Resolved.count(chevronsOf(Places, Launch)) || !Launch->getConfig() ||
        Launch->getConfig()->getNumArgs() < 2 ||
        Holder->hasAttr<CUDAGlobalAttr>())
      continue;
    if (const FunctionDecl *Kernel = guessKernel(Compiler, Launch)) {
      Sketches[Launch] = Kernel;
      MayHaveInstantiated |= Kernel->isTemplateInstantiation();
    }
  }
  Compiler.getDiagnostics().setSuppressAllDiagnostics(false);

  if (MayHaveInstantiated)
    Found = survey(Compiler.Context, Places);
  Found.Sketches = std::move(Sketches);
  for (auto [Launch, Holder] : Found.Launches)
    if (Found.Sketches.contains(Launch))
      Found.Launchers.insert(Holder);
  return Found;
}

} // namespace launchfix
