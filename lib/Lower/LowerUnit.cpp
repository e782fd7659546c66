#include "Lower/LowerUnit.h"
#include "Frontend/Extractor.h"
#include "Lower/Constructions.h"
#include "Lower/GuessKernels.h"
#include "Lower/GuessedMeanings.h"
#include "Lower/HiddenUses.h"
#include "Lower/LostCode.h"
#include "Lower/Lowering.h"
#include "Lower/OnDemand.h"
#include "Lower/OtherMeanings.h"
#include "Lower/Settings.h"
#include "Project/OpenClNames.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/AST/Mangle.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <climits>
#include <set>

using namespace clang;

namespace launchfix {

UnitLowering::UnitLowering(ASTContext &Context, Preprocessor &PP, Spans &Places,
                           const Gaps &Unseen, const ParseLog &Log, Survey Code)
    : Context(Context), PP(PP), Places(Places), Unseen(Unseen), Log(Log),
      Code(std::move(Code)), Mangler(Context.createMangleContext()) {}

UnitLowering::~UnitLowering() = default;

Type UnitLowering::typeOf(QualType T) const {
  if (T.isNull() || T->isVoidType() || T->isDependentType() ||
      T->isUndeducedType() || T->isPlaceholderType())
    return {};
  if (T->isAnyPointerType() || T->isReferenceType() || T->isNullPtrType() ||
      T->isFunctionType() || T->isImageType())
    return Type::pointer();
  const RecordDecl *Record = T->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (T->isIncompleteType() || T->isVariablyModifiedType() ||
      (Record && Record->isInvalidDecl()))
    return {Type::Record};
  uint64_t Size = Context.getTypeSizeInChars(T).getQuantity();
  if (T->isBooleanType())
    return Type::boolean();
  if (T->isIntegralOrEnumerationType() && !T->isBitIntType() && Size <= 8)
    return Type::integer(Size, T->isSignedIntegerOrEnumerationType());
  return {T->isRealFloatingType() ? Type::Real : Type::Record, false, Size};
}

/// Whether calls from other units reach D by its symbol.
static bool isLinkedTo(const FunctionDecl *D) {
  return D->isExternallyVisible() && !D->isInlined() &&
         !D->isTemplateInstantiation() && D->hasAttr<CUDADeviceAttr>() &&
         !isa<CXXConstructorDecl, CXXDestructorDecl>(D);
}

std::string UnitLowering::require(const FunctionDecl *D) {
  auto [It, IsNew] = Keys.try_emplace(D->getCanonicalDecl());
  std::string &Key = It->second;
  if (!IsNew)
    return Key;
  bool IsKernel = D->hasAttr<CUDAGlobalAttr>();
  llvm::raw_string_ostream Out(Key);
  if (D->isInvalidDecl() || D->isDependentContext() ||
      (!IsKernel && !isLinkedTo(D)))
    Out << '#' << Keys.size();
  else if (!Mangler->shouldMangleDeclName(D))
    Out << D->getName();
  else
    Mangler->mangleName(IsKernel ? GlobalDecl(D, KernelReferenceKind::Kernel)
                                 : GlobalDecl(D),
                        Out);
  return Key;
}

void UnitLowering::explainLoss(LaunchSite &Site, bool IsInTemplate) const {
  Objection Cause = Unseen.errorWithin(Site.Where);
  Site.IsUnused = !Cause && IsInTemplate;
  for (const Span &Around : Code.TopLevel)
    if (!Cause && Around.contains(Site.Chevrons))
      Cause = Unseen.errorWithin(Around);
  if (!Cause && IsInTemplate)
    Cause = {"it is in a template that is never instantiated"};
  if (!Cause)
    Cause = Unseen.errorWithin({Site.Chevrons.File, 0, UINT_MAX});
  Site.Problem =
      Cause ? Cause->Message : "it is not in a function that the parser kept";
}

/// The `<<<` in active code that have no site: errors remove launches silently.
void UnitLowering::addLostLaunches() {
  std::set<Span> Seen, InTemplates;
  for (const LaunchSite &Site : Result.Sites)
    Seen.insert(Site.Chevrons.atBegin());
  for (auto [Launch, Holder] : Code.Launches)
    if (Holder->isDependentContext())
      InTemplates.insert(chevronsOf(Places, Launch).atBegin());

  for (const SourceDigest &File : Result.Files) {
    llvm::StringRef Path = intern(File.Path);
    llvm::StringRef Text = Places.text({Path, 0, UINT_MAX});
    if (!Text.contains("<<<"))
      continue;
    std::vector<Token> Tokens = tokenize(Text);
    for (size_t At : findChevrons(Tokens)) {
      Span Chevron{Path, Tokens[At].Offset, Tokens[At].end()};
      auto Holds = [&](const Span &Range) { return Range.contains(Chevron); };
      if (Tokens[At].InDirective || Seen.count(Chevron.atBegin()) ||
          llvm::any_of(File.Skipped, Holds))
        continue;
      size_t First = At - 1, Last = At;
      while (First > 0 && Tokens[First - 1].Text.find_first_of(";{}):") &&
             !Tokens[First - 1].InDirective)
        --First;
      while (Last + 1 < Tokens.size() && Tokens[Last] != ";")
        ++Last;

      LaunchSite &Site = Result.Sites.emplace_back();
      Site.Chevrons = Chevron;
      Site.Where = {Path, Tokens[First].Offset, Tokens[Last - 1].end()};
      Site.KernelName = Tokens[At - 1].Is == Token::Word ? Tokens[At - 1].Text
                                                         : Tokens[First].Text;
      explainLoss(Site, InTemplates.count(Chevron.atBegin()));
    }
  }
}

void UnitLowering::addLostEnqueues() {
  std::set<Span> Seen;
  for (const LaunchSite &Site : Result.Sites)
    Seen.insert(Site.Chevrons);
  for (const SourceDigest &File : Result.Files) {
    const llvm::StringRef Path = intern(File.Path);
    const llvm::StringRef Text = Places.text({Path, 0, UINT_MAX});
    if (!holdsEnqueue(Text))
      continue;
    const std::vector<Token> Tokens = tokenize(Text);
    for (size_t At : findEnqueues(Tokens)) {
      const Span Name{Path, Tokens[At].Offset, Tokens[At].end()};
      auto Holds = [&](const Span &Range) { return Range.contains(Name); };
      // A method of the user's may have the name, and pass the call on.
      if (Tokens[At].InDirective || Seen.count(Name) ||
          llvm::any_of(File.Skipped, Holds) ||
          llvm::any_of(Code.Functions, [&](const FunctionDecl *D) {
            return nameOf(D) == Tokens[At].Text;
          }))
        continue;
      const size_t Last =
          std::min(closingBracket(Tokens, At + 1), Tokens.size() - 1);
      LaunchSite &Site = Result.Sites.emplace_back();
      Site.Chevrons = Name;
      Site.Where = {Path, Name.Begin, Tokens[Last].end()};
      Site.KernelName = Tokens[At].Text;
      Site.OpenCl.emplace();
      explainLoss(Site, /*IsInTemplate=*/false);
    }
  }
}

Unit UnitLowering::run() {
  const SourceManager &Sources = Context.getSourceManager();
  Result.MainFile = Places.path(Sources.getMainFileID());
  llvm::StringSet<> Listed;
  for (auto [File, IncludedAt] : Unseen.files()) {
    llvm::StringRef Path = Places.path(File);
    // The parsed buffer may have had its chevrons respelled.
    auto OnDisk = filesAsWritten(PP).getBufferForFile(Path);
    if (OnDisk && Listed.insert(Path).second)
      Result.Files.push_back({Path.str(),
                              llvm::xxh3_64bits((*OnDisk)->getBuffer()),
                              Unseen.skippedIn(Path)});
  }
  Result.Macros = Unseen.macros();
  Result.Preprocessed = Unseen.preprocessing();
  Result.Preprocessed.Fixed = findFixedSettings(*this);
  for (const DeclRefExpr *Use : Code.KernelAddresses)
    Result.Addresses.push_back({Use->getDecl()->getNameAsString(),
                                Places.expanded(Use->getSourceRange())});

  for (const FunctionDecl *D : Code.Functions) {
    if (Code.comesToLaunch(D))
      Result.Launchers.push_back(require(D));
    if (isKernel(D) || isLinkedTo(D))
      require(D);
  }
  for (const FunctionDecl *D : Code.Launchers)
    if (D->isDependentContext())
      Result.Launchers.push_back(require(D));
  for (size_t Next = 0; Next < Keys.size(); ++Next) {
    auto [D, Key] = Keys.begin()[Next];
    const FunctionDecl *Source = D->getMostRecentDecl();
    D->hasBody(Source);
    Result.Functions.push_back(FunctionLowering(*this, Source).run(Key));
  }

  for (auto [Launch, Holder] : Launches)
    Result.Sites.push_back(
        isa<CUDAKernelCallExpr>(Launch)
            ? describeLaunch(*this, cast<CUDAKernelCallExpr>(Launch), Holder)
            : describeEnqueue(*this, Launch));
  const LangOptions &Dialect = Context.getLangOpts();
  if (Dialect.OpenCL)
    return std::move(Result);
  if (!Dialect.CUDA || Context.Idents.find("cl_kernel") != Context.Idents.end())
    Result.Handles = findFlows(*this);
  addLostEnqueues();
  if (Dialect.CUDA) {
    addLostLaunches();
    llvm::append_range(Result.Preprocessed.Unsure,
                       findGuessedMeanings(Context, Places, Unseen));
    llvm::append_range(Result.Preprocessed.Unsure,
                       findOtherMeanings(Context, Places));
    Result.OuterNames = findOuterNames(*this);
    Result.Declarations = findPlainDeclarations(*this);
    Result.Demanded = findOnDemand(
        Code, llvm::to_vector(llvm::make_first_range(Keys)), Places);
    Result.Constructed = findConstructions(Context, Code);
  }
  return std::move(Result);
}

/// A wrapper may be called under another name for its symbol.
static void countAliases(Spans &Places, const Gaps &Unseen, Survey &Code) {
  std::optional<HiddenUses> Hidden;
  for (auto [Launch, Holder] : Code.Launches) {
    if (Holder->isDependentContext() || !isWrapper(Holder, Launch))
      continue;
    if (!Hidden)
      Hidden.emplace(Unseen, Places);
    Code.Uses[Holder->getCanonicalDecl()] +=
        Hidden->mayNameSymbol(Holder->getName());
  }
}

namespace {
class UnitExtractor : public Extractor {
public:
  void watch(Preprocessor &Watched) override {
    PP = &Watched;
    Places.emplace(PP->getSourceManager(), PP->getLangOpts());
    Unseen.emplace(*PP, *Places);
  }

  std::string extract(ASTContext &Context, Sema &Compiler,
                      const ParseLog &Log) override {
    Unseen->finish(Log);
    Survey Code = surveyWithSketches(Compiler, *Places);
    countAliases(*Places, *Unseen, Code);
    std::vector<LostUse> Lost = surveyLostCode(Context, *Places, *Unseen, Code);
    Unit Facts =
        UnitLowering(Context, *PP, *Places, *Unseen, Log, std::move(Code))
            .run();
    Facts.Lost = std::move(Lost);
    for (const ParseProblem &Error :
         llvm::concat<const ParseProblem>(Log.Errors, Log.MissingHeaders))
      Facts.Errors.push_back({Error.Message, Places->expanded(Error.Where)});
    for (const ParseProblem &Warning : Log.Warnings)
      Facts.Warnings.push_back(
          {Warning.Message, Places->expanded(Warning.Where)});
    return serialize(Facts);
  }

private:
  Preprocessor *PP = nullptr;
  std::optional<Spans> Places;
  std::optional<Gaps> Unseen;
};
} // namespace

std::unique_ptr<Extractor> makeUnitExtractor() {
  return std::make_unique<UnitExtractor>();
}

} // namespace launchfix
