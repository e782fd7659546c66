// A launch's site: its pieces, the names around it, and why it may not be
// edited.

#include "Lower/EarlyArguments.h"
#include "Lower/LaunchText.h"
#include "Lower/LostDeclarations.h"
#include "Lower/Lowering.h"
#include "Lower/MacroStatement.h"
#include "Lower/Pragmas.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Lex/Preprocessor.h"
#include <climits>

using namespace clang;

namespace launchfix {

llvm::ArrayRef<const Expr *> configurationOf(const CUDAKernelCallExpr *Launch) {
  const CallExpr *Call = Launch->getConfig();
  if (!Call || Launch->containsErrors() || Call->containsErrors() ||
      Call->getNumArgs() < 4)
    return {};
  // In device code, two more arguments come first.
  return llvm::ArrayRef(Call->getArgs(), Call->getNumArgs()).take_back(4);
}

static SourceRange chevronTokens(const CUDAKernelCallExpr *Launch) {
  const CallExpr *Call = Launch->getConfig();
  return Call ? SourceRange(Call->getCallee()->getBeginLoc(),
                            Call->getRParenLoc())
              : Launch->getSourceRange();
}

SourceLocation chevronLevel(const SourceManager &Sources,
                            const CUDAKernelCallExpr *Launch) {
  SourceLocation Chevron = chevronTokens(Launch).getBegin();
  while (Sources.isMacroArgExpansion(Chevron))
    Chevron = Sources.getImmediateSpellingLoc(Chevron);
  return Chevron;
}

Span chevronsOf(Spans &Places, const CUDAKernelCallExpr *Launch) {
  SourceRange Tokens = chevronTokens(Launch);
  Span Both = Places.spelled(Tokens);
  return Both ? Both : Places.spelled(Tokens.getBegin());
}

/// Whether E is a parameter, or what one points to.
static bool isParameter(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Star = dyn_cast<UnaryOperator>(E))
    return Star->getOpcode() == UO_Deref && isParameter(Star->getSubExpr());
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name && isa<ParmVarDecl>(Name->getDecl());
}

bool isWrapper(const FunctionDecl *Holder, const CUDAKernelCallExpr *Launch) {
  const SourceManager &Sources = Holder->getASTContext().getSourceManager();
  const auto *Method = dyn_cast<CXXMethodDecl>(Holder);
  if (!Holder->getIdentifier() || (Method && Method->isVirtual()) ||
      Holder->hasAttr<CUDAGlobalAttr>() || Holder->hasAttr<CUDADeviceAttr>() ||
      chevronLevel(Sources, Launch).isMacroID())
    return false;
  if (!Launch->getDirectCallee())
    return isParameter(Launch->getCallee());
  const FunctionDecl *Pattern = Holder->getTemplateInstantiationPattern();
  return Pattern && llvm::any_of(Pattern->parameters(),
                                 std::mem_fn(&ParmVarDecl::isParameterPack));
}

namespace {

std::vector<std::string> visibleConstants(UnitLowering &Outer,
                                          const CUDAKernelCallExpr *Launch,
                                          const FunctionDecl *Holder) {
  const SourceManager &Sources = Outer.Context.getSourceManager();
  SourceLocation Here = Sources.getExpansionLoc(Launch->getBeginLoc());
  std::vector<std::string> Names;
  for (const auto &[Spelling, Declared] : Outer.Constants) {
    llvm::StringRef Name = Spelling.trim("()");
    IdentifierInfo *Identifier = Outer.PP.getIdentifierInfo(Name);
    const MacroDirective *History =
        Outer.PP.getLocalMacroDirectiveHistory(Identifier);
    bool IsVisible =
        Declared.isValid()
            ? !History && Sources.isBeforeInTranslationUnit(Declared, Here) &&
                  !mayBecomeMacro(Outer, Name.substr(Name.rfind(':') + 1),
                                  Declared, Launch)
            : History && !History->getPrevious() &&
                  Outer.PP.getMacroDefinitionAtLoc(Identifier, Here);
    if (!IsVisible)
      continue;
    const bool NeedsScope =
        Declared.isValid() &&
        mayBeHidden(Outer, Name.split("::").first, Launch, Holder);
    Names.push_back((NeedsScope ? "::" : "") + Spelling.str());
  }
  llvm::sort(Names);
  return Names;
}

/// Whether the #include of the helper could not stand at file scope there.
bool isIncludedInScope(UnitLowering &Outer, SourceLocation Where) {
  const SourceManager &Sources = Outer.Context.getSourceManager();
  Where = Sources.getSpellingLoc(Where);
  while ((Where = Sources.getIncludeLoc(Sources.getFileID(Where))).isValid()) {
    Span Include = Outer.Places.spelled(Where);
    if (llvm::any_of(Outer.Code.TopLevel,
                     [&](const Span &D) { return D.contains(Include); }))
      return true;
  }
  return false;
}

std::vector<std::string> lowerCaseMacros(UnitLowering &Outer,
                                         const CUDAKernelCallExpr *Launch) {
  const SourceManager &Sources = Outer.Context.getSourceManager();
  SourceLocation Here = Sources.getExpansionLoc(Launch->getBeginLoc());
  std::vector<std::string> Names;
  // Another build may skip an #undef.
  auto HasBeenDefined = [&](llvm::StringRef Name) {
    const MacroDirective *Each = Outer.PP.getLocalMacroDirectiveHistory(
        Outer.PP.getIdentifierInfo(Name));
    while (Each && Each->getLocation().isValid() &&
           Sources.isBeforeInTranslationUnit(Here, Each->getLocation()))
      Each = Each->getPrevious();
    return Each != nullptr;
  };
  for (llvm::StringRef Name : Outer.Result.Macros)
    if (Name == Name.lower() &&
        (Outer.Unseen.isSetting(Name) || HasBeenDefined(Name)))
      Names.push_back(Name.str());
  return Names;
}

bool hasOwnText(const LaunchSite &Site, const CUDAKernelCallExpr *Launch) {
  const Argument *Pieces[] = {&Site.Grid, &Site.Block, &Site.Shared,
                              &Site.Stream};
  for (auto [Piece, Value] : llvm::zip(Pieces, configurationOf(Launch)))
    if (!Piece->Where && !isa<CXXDefaultArgExpr>(Value))
      return false;
  return true;
}

/// The macro that holds a part of the launch which has no text of its own.
std::string whoSpells(UnitLowering &Outer, const CUDAKernelCallExpr *Launch) {
  const SourceManager &Sources = Outer.Context.getSourceManager();
  std::vector<SourceLocation> Parts;
  for (const Expr *Value : llvm::reverse(configurationOf(Launch)))
    Parts.push_back(Value->getBeginLoc());
  Parts.push_back(chevronTokens(Launch).getBegin());
  for (SourceLocation Part : Parts)
    if (Part.isMacroID())
      return "the macro '" +
             Outer.Places
                 .text(Outer.Places.spelled(Sources.getExpansionLoc(Part)))
                 .str() +
             "'";
  return "a macro";
}

std::string whyFrozen(UnitLowering &Outer, const LaunchSite &Site,
                      const CUDAKernelCallExpr *Launch,
                      const FunctionDecl *Holder) {
  // A lambda runs where the function around it does.
  for (const FunctionDecl *In = Holder; In; In = functionAround(In))
    if (In->hasAttr<CUDAGlobalAttr>() ||
        (In->hasAttr<CUDADeviceAttr>() &&
         !In->getAttr<CUDADeviceAttr>()->isImplicit()))
      return "the helper cannot be called from device code; size the launch by "
             "hand";
  if (!hasOwnText(Site, Launch))
    return whoSpells(Outer, Launch) +
           " spells part of the launch; write out each value between the "
           "chevrons";
  for (const Argument *Size : {&Site.Grid, &Site.Block})
    if (Size->IsPinned)
      return "'" + Size->Effect +
             "' would do something else outside the launch's own statement; "
             "compute it in a variable first";
  if (Site.Handle.empty())
    return "the kernel cannot be named for the helper; write out its name and "
           "all its template arguments";
  if (llvm::StringRef Macro = Outer.Unseen.stringifierOf(Site.Chevrons);
      !Macro.empty())
    return "the macro '" + Macro.str() +
           "' turns the text of the launch into a string; move the launch out "
           "of it";
  if (!admitsNames(Outer, Launch, Holder))
    return "a pragma around it may decide which variables can be used there; "
           "move the launch into a function of its own";
  if (isIncludedInScope(Outer, chevronTokens(Launch).getBegin()))
    return "this file is included inside a scope, where the helper cannot be; "
           "include it at file scope";
  return "";
}

} // namespace

LaunchSite describeLaunch(UnitLowering &Outer, const CUDAKernelCallExpr *Launch,
                          const FunctionDecl *Holder) {
  LaunchSite Site;
  LaunchText Text(Outer, chevronTokens(Launch).getBegin());
  Site.Chevrons = chevronsOf(Outer.Places, Launch);
  Site.Where = Text.find(Launch->getSourceRange());
  if (!Site.Where.contains(Site.Chevrons))
    Site.Where = Site.Chevrons;
  Site.IsInMacro = !Text.Macro.empty();
  if (Site.IsInMacro)
    Site.SharedThrough = Text.Macro;
  else if (Holder->getPrimaryTemplate() || isWrapper(Holder, Launch))
    Site.SharedThrough = Holder->getNameAsString();
  Span Callee = Text.find(Launch->getCallee()->getSourceRange());
  const FunctionDecl *Kernel = Launch->getDirectCallee();
  Site.KernelName =
      Kernel ? Kernel->getNameAsString() : Outer.Places.text(Callee).str();

  if (const FunctionDecl *Guessed = Outer.Code.Sketches.lookup(Launch)) {
    Outer.explainLoss(Site, Holder->isDependentContext());
    Site.KernelName = Guessed->getNameAsString();
    Site.Callee = Outer.require(Guessed);
    Site.Arguments.resize(Guessed->getNumParams());
    return Site;
  }

  Span Expanded = Outer.Places.expanded(Launch->getSourceRange());
  llvm::ArrayRef<const Expr *> Configuration = configurationOf(Launch);
  Objection Error = Outer.Unseen.errorWithin(Expanded);
  if (Configuration.empty() && !Error)
    Error = Outer.Unseen.errorWithin({Expanded.File, 0, UINT_MAX});
  if (Configuration.empty() || (Error && !Launch->getBeginLoc().isMacroID())) {
    Site.Problem = Error ? Error->Message : "its values do not parse";
    return Site;
  }

  // An error in a template leaves its instantiation without a body.
  if (const FunctionDecl *Pattern =
          Kernel && !Kernel->hasBody()
              ? Kernel->getTemplateInstantiationPattern()
              : nullptr)
    if (Objection Broken = Outer.Unseen.errorWithin(
            Outer.Places.expanded(Pattern->getSourceRange()))) {
      Site.Problem = "its kernel does not parse: " + Broken->Message;
      return Site;
    }

  std::vector<Argument *> Pieces{&Site.Grid, &Site.Block, &Site.Shared,
                                 &Site.Stream};
  for (auto [Piece, Value] : llvm::zip(Pieces, Configuration))
    *Piece = Text.describe(Value);
  separate(Pieces, Site.Chevrons, Outer);

  Pieces.clear();
  Site.Arguments.reserve(Launch->getNumArgs());
  for (const Expr *Value : Launch->arguments()) {
    Pieces.push_back(&Site.Arguments.emplace_back(Text.describe(Value)));
    Pieces.back()->FollowsChevrons =
        followsChevrons(Value, Configuration, Outer.Context);
  }
  separate(Pieces, {Site.Where.File, Site.Chevrons.End, Site.Where.End}, Outer);
  for (Argument &Each : Site.Arguments)
    if (Outer.Places.text(Each.Where).contains("__VA_ARGS__"))
      Each.Where = {};
  if (!Site.Arguments.empty())
    Site.NextArgument = Site.Arguments.back().Where.atEnd();
  else if (Outer.Places.text(Site.Where).ends_with("()"))
    Site.NextArgument = {Site.Where.File, Site.Where.End - 1,
                         Site.Where.End - 1};

  for (auto [Value, Where] : findGridCounts(Outer, Launch, Holder)) {
    Argument &Count = Site.Counts.emplace_back(Text.describe(Value));
    Count.Where = Where;
    Count.IsPrimary &= !Site.IsInMacro;
  }
  if (isWrapper(Holder, Launch))
    Site.WrapperUses = Outer.Code.Uses.lookup(Holder->getCanonicalDecl());

  if (Kernel)
    Site.Callee = Outer.require(Kernel);
  if ((Kernel || Site.WrapperUses) && Callee &&
      Callee.End <= Site.Chevrons.Begin)
    Site.Handle = nameKernel(Outer, Launch, Holder, Outer.Places.text(Callee));
  Site.VisibleConstants = visibleConstants(Outer, Launch, Holder);
  if (const auto *Name =
          dyn_cast<DeclRefExpr>(Launch->getCallee()->IgnoreParenImpCasts()))
    for (const TemplateArgumentLoc &Each : Name->template_arguments())
      Site.TemplateArguments.push_back(
          Each.getArgument().getKind() == TemplateArgument::Expression
              ? Text.describe(Each.getSourceExpression())
              : Argument());
  Site.LowerCaseMacros = lowerCaseMacros(Outer, Launch);
  if (!Site.IsInMacro && Site.Where != Site.Chevrons)
    Site.Statement = describeStatement(Outer, Launch, Holder, Site.Where);
  else if (Site.Where != Site.Chevrons && mayBecomeLoop(Launch, Holder))
    Site.Statement.Braced = Site.Where;
  if (std::string Why = whyFrozen(Outer, Site, Launch, Holder); !Why.empty())
    Site.Frozen = {Why, Site.Chevrons};
  else if (!Launch->getBeginLoc().isMacroID() || Site.IsInMacro)
    Site.Frozen = Outer.Unseen.branchWithin(Expanded);
  return Site;
}

} // namespace launchfix
