#include "Lower/Gaps.h"
#include "Frontend/NvccView.h"
#include "Lower/MacroLog.h"
#include "Lower/ThirdParty.h"
#include "Lower/ToolchainMacros.h"
#include "Source/FileSystem.h"
#include "Source/ReadText.h"
#include "Source/Statements.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/MacroArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <climits>
#include <set>

using namespace clang;

namespace launchfix {

class Gaps::Watcher : public PPCallbacks {
public:
  explicit Watcher(Gaps &Log) : Log(Log), Sources(Log.PP.getSourceManager()) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile &&
        Log.Places.isUserCode(Sources.getLocForStartOfFile(File)))
      Log.Files.try_emplace(File, Sources.getIncludeLoc(File));
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!Log.Places.isUserCode(Range.getBegin()))
      return;
    Span Where = Log.Places.spelled(Range.getBegin());
    Where.End = Sources.getFileOffset(Range.getEnd());
    Log.Skips.push_back({Where, isDeadBranch(Log.tokensOf(Where))});
  }

  void Endif(SourceLocation End, SourceLocation Begin) override {
    if (Log.Places.isUserCode(End))
      Log.Groups.push_back(Log.Places.spelled({Begin, End}));
  }

  void Ifndef(SourceLocation Where, const clang::Token &Name,
              const MacroDefinition &Macro) override {
    tested(Where, Name, Macro);
  }
  void Defined(const clang::Token &Name, const MacroDefinition &Macro,
               SourceRange Where) override {
    tested(Where.getBegin(), Name, Macro);
  }

  void MacroDefined(const clang::Token &Name,
                    const MacroDirective *Directive) override {
    const MacroInfo &Macro = *Directive->getMacroInfo();
    llvm::StringRef Spelling = Name.getIdentifierInfo()->getName();
    if (Sources.isWrittenInCommandLineFile(Name.getLocation())) {
      Log.Overridable.insert(nameInUserFiles(Spelling));
      for (const clang::Token &T : Macro.tokens())
        Log.InMacros.insert(Log.PP.getSpelling(T));
    } else if (Log.Places.isUserCode(Name.getLocation())) {
      Log.Definitions[Spelling] = Log.Places.spelled(
          {Macro.getDefinitionLoc(), Macro.getDefinitionEndLoc()});
    }
  }

  void MacroExpands(const clang::Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *Arguments) override {
    if (Log.Places.isUserCode(Name.getLocation())) {
      Span Use = Log.Places.expanded(Name.getLocation());
      Log.Expansions.emplace_back(Use, Name.getIdentifierInfo()->getName());
      if (Arguments)
        logOperands(Name.getIdentifierInfo()->getName(), *Macro.getMacroInfo(),
                    *Arguments, Use);
    }
    if (Log.Definitions.contains(Name.getIdentifierInfo()->getName()) &&
        !Log.Files.contains(
            Sources.getFileID(Sources.getSpellingLoc(Name.getLocation()))))
      Log.ExpandedUnseen.insert(Name.getIdentifierInfo()->getName());
  }

private:
  void logString(llvm::StringRef Macro, const clang::Token *Part) {
    for (; Part->isNot(tok::eof); ++Part)
      if (Part->isOneOf(tok::lesslessless, tok::semi))
        Log.InStrings.try_emplace(Log.Places.spelled(Part->getLocation()),
                                  Macro);
  }

  void logOperands(llvm::StringRef Name, const MacroInfo &Macro,
                   const MacroArgs &Arguments, const Span &Use) {
    llvm::ArrayRef<clang::Token> Body = Macro.tokens();
    for (auto [At, T] : llvm::enumerate(Body)) {
      int Parameter = Macro.getParameterNum(T.getIdentifierInfo());
      if (Parameter >= 0 && At > 0 && Body[At - 1].is(tok::hash))
        logString(Name, Arguments.getUnexpArgument(Parameter));
      // `, ## __VA_ARGS__` spells nothing.
      bool DropsComma = At > 1 && Body[At - 2].is(tok::comma) &&
                        Body[At - 1].is(tok::hashhash);
      bool Follows = At > 0 && Body[At - 1].isOneOf(tok::hash, tok::hashhash) &&
                     !DropsComma;
      if (Parameter >= 0 &&
          (Follows || (At + 1 < Body.size() && Body[At + 1].is(tok::hashhash))))
        for (const clang::Token *Part = Arguments.getUnexpArgument(Parameter);
             Part->isNot(tok::eof); ++Part)
          if (Part->getLocation().isMacroID() &&
              (Part->isLiteral() || Part[1].is(tok::eof)))
            Log.Operands.emplace_back(Part->getLocation(), Use);
    }
  }

  void tested(SourceLocation Where, const clang::Token &Name,
              const MacroDefinition &Macro) {
    if (!Macro && Log.Places.isUserCode(Where))
      Log.Overridable.insert(Name.getIdentifierInfo()->getName());
  }

  Gaps &Log;
  const SourceManager &Sources;
};

Gaps::Gaps(Preprocessor &PP, Spans &Places)
    : PP(PP), Places(Places), Options(PP.getSourceManager()) {
  PP.addPPCallbacks(std::make_unique<Watcher>(*this));
  logMacros(PP, Places, Record);
}

std::vector<Token> Gaps::tokensOf(const Span &Range) const {
  return tokenize(Places.text(Range), Range.Begin);
}

/// The file of the user's that an #include in Includer would find.
static OptionalFileEntryRef findUserHeader(Preprocessor &PP,
                                           llvm::StringRef Name,
                                           llvm::StringRef Includer) {
  llvm::SmallString<256> Beside(llvm::sys::path::parent_path(Includer));
  llvm::sys::path::append(Beside, Name);
  if (auto File = PP.getFileManager().getOptionalFileRef(Beside))
    return File;
  HeaderSearch &Headers = PP.getHeaderSearchInfo();
  ConstSearchDirIterator Folder = nullptr;
  OptionalFileEntryRef File =
      Headers.LookupFile(Name, {}, /*isAngled=*/false, nullptr, &Folder, {},
                         nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  return File && Headers.getFileDirFlavor(*File) == SrcMgr::C_User
             ? File
             : std::nullopt;
}

void Gaps::scanWithIncludes(llvm::ArrayRef<Token> Tokens, llvm::StringRef File,
                            llvm::StringSet<> &Scanned) {
  Others.scan(Tokens);
  FileSystem &FS = PP.getFileManager().getVirtualFileSystem();
  for (llvm::StringRef Name : std::exchange(Others.Includes, {})) {
    OptionalFileEntryRef Header = findUserHeader(PP, Name, File);
    if (!Header || llvm::sys::path::filename(Name) == "launchfix.cuh")
      continue;
    std::string Path = realPath(FS, Header->getName());
    if (!Scanned.insert(Path).second)
      continue;
    Unread.push_back(intern(readCode(FS, Path)));
    scanWithIncludes(tokenize(Unread.back()), Path, Scanned);
  }
}

void Gaps::scanAlternatives(const ParseLog &Log) {
  llvm::StringSet<> Scanned;
  for (auto [File, IncludedAt] : Files)
    Scanned.insert(Places.path(File));
  for (const Skip &Branch : Skips)
    if (!Branch.IsDead)
      scanWithIncludes(tokensOf(Branch.Where), Branch.Where.File, Scanned);

  // The real build may use another file than the one that a search found.
  const SourceManager &Sources = PP.getSourceManager();
  auto LineOf = [&](SourceLocation Where) {
    return std::pair(Sources.getFileID(Sources.getExpansionLoc(Where)),
                     Sources.getExpansionLineNumber(Where));
  };
  for (const ParseProblem &Guess : Log.AmbiguousHeaders)
    for (auto [File, IncludedAt] : Files)
      if (IncludedAt.isValid() && LineOf(IncludedAt) == LineOf(Guess.Where)) {
        Others.scan(tokensOf(Places.whole(File)));
        Record.Unsure.push_back(
            {Guess.Message + "; " + Guess.Advice, Places.whole(File)});
      }
}

static bool isNumber(const MacroText &Macro) {
  return !Macro.IsFunctionLike && Macro.Body.size() == 1 &&
         Macro.Body.front().Is == Token::Number;
}

/// Whether another build could change more of a macro than a number.
bool Gaps::isUncertain(llvm::StringRef Macro) const {
  auto It = Others.Macros.find(Macro);
  auto Own = Definitions.find(Macro);
  return It != Others.Macros.end() &&
         (!llvm::all_of(It->second, isNumber) ||
          (Own != Definitions.end() &&
           !isNumber(readMacro(tokensOf(Own->second)))));
}

/// Whether another build could leave out a group that this one compiles.
bool Gaps::isOptional(const Span &Group) const {
  llvm::StringRef Test = Places.text(Group).split('\n').first;
  return llvm::any_of(llvm::drop_begin(tokenize(Test)), [&](const Token &T) {
    return T.Is == Token::Word &&
           !llvm::is_contained(
               {"defined", "__CUDACC__", "__NVCC__", "__cplusplus"}, T.Text) &&
           (isSetting(T.Text) || !Definitions.contains(T.Text));
  });
}

bool Gaps::isSetting(llvm::StringRef Macro) const {
  if (Overridable.contains(Macro) || Others.Macros.contains(Macro))
    return true;
  if (Definitions.contains(Macro))
    return false;
  const MacroInfo *Own = PP.getMacroInfo(PP.getIdentifierInfo(Macro));
  return describesToolchain(Macro, PP) ||
         (Own && holdsNumber(*Own) &&
          Options.select(Own->getDefinitionLoc())) ||
         (Own && isOptionalMacro(Macro, *Own, Options, PP.getSourceManager()));
}

void Gaps::forEachSettingAt(
    SourceLocation Where, llvm::function_ref<void(llvm::StringRef)> See) const {
  const SourceManager &Sources = PP.getSourceManager();
  while (Where.isMacroID()) {
    if (Sources.isMacroArgExpansion(Where)) {
      Where = Sources.getImmediateSpellingLoc(Where);
      continue;
    }
    if (llvm::StringRef Macro = PP.getImmediateMacroName(Where);
        isSetting(Macro))
      See(Macro);
    Where = Sources.getImmediateExpansionRange(Where).getBegin();
  }
}

void Gaps::findRespelledSettings() {
  for (auto [Operand, Use] : Operands)
    forEachSettingAt(Operand, [&, Use = Use](llvm::StringRef Macro) {
      Respelled.insert({Macro.str(), Use});
    });
  for (auto [Use, Macro] : Expansions) {
    if (!isSetting(Macro))
      continue;
    llvm::StringRef Before = Places.text({Use.File, 0, Use.Begin});
    if (Before = Before.substr(Before.rfind('\n') + 1);
        mentions(Before, "pragma") && mentions(Before, "pack"))
      Respelled.insert({Macro.str(), Use});
  }
}

void Gaps::finish(const ParseLog &Log) {
  // A library's own uses are not seen where it is precompiled.
  Record.Counted =
      llvm::count(llvm::make_second_range(Expansions), "__COUNTER__");
  scanAlternatives(Log);
  collectWordsInMacros();
  findRespelledSettings();
  for (const ParseProblem &Error : Log.Errors) {
    std::string Message = Error.Message;
    if (!Error.Advice.empty())
      Message += "; " + Error.Advice;
    else if (!Log.MissingHeaders.empty())
      Message += "; " + Log.MissingHeaders.front().Message + "; " +
                 Log.MissingHeaders.front().Advice;
    if (Span Where = Places.expanded(Error.Where))
      Errors.try_emplace(Where, Message);
  }
  findLostStatements();
  for (const ParseProblem &Missing : Log.MissingHeaders)
    Errors.try_emplace(Places.expanded(Missing.Where),
                       Missing.Message + "; " + Missing.Advice);

  for (const auto &[Where, Message] : Errors)
    All.try_emplace(Where, "this does not parse: " + Message);
  for (const Skip &Branch : Skips)
    if (!Branch.IsDead)
      Branches.try_emplace(Branch.Where,
                           "another build could compile this branch");
  llvm::erase_if(Groups, [&](const Span &Group) { return !isOptional(Group); });
  for (const Span &Group : Groups)
    Branches.try_emplace(Group, "another build could leave this branch out");
  All.insert(Branches.begin(), Branches.end());
  for (const auto &[Name, Where] : Definitions)
    if (isSetting(Name))
      Record.Settings.push_back(Name.str());
  for (auto [Where, Macro] : Expansions)
    if (isUncertain(Macro)) {
      UncertainExpansions.insert(Where);
      All.try_emplace(Where, "another build could define '" + Macro.str() +
                                 "' differently");
    }
}

static Objection firstWithin(const std::map<Span, std::string> &Problems,
                             const Span &Range) {
  auto It = Problems.lower_bound(Range.atBegin());
  if (It == Problems.end() || !Range.contains(It->first.atBegin()))
    return std::nullopt;
  return Refusal{It->second, It->first};
}

Objection Gaps::within(const Span &Range) const {
  return firstWithin(All, Range);
}

Objection Gaps::branchWithin(const Span &Range) const {
  return firstWithin(Branches, Range);
}

bool Gaps::isCompiledWith(const Span &Text, const Span &Use) const {
  return llvm::all_of(Groups, [&](const Span &Group) {
    return !Group.contains(Text) || Group.contains(Use) ||
           isDeadBranch(tokensOf({Group.File, Group.Begin - 1,
                                  std::min(Group.End, Group.Begin + 500)}));
  });
}

bool Gaps::hasUncertainMacro(const Span &Range) const {
  if (Others.Macros.empty())
    return false;
  auto It = UncertainExpansions.lower_bound(Range.atBegin());
  return (It != UncertainExpansions.end() && Range.contains(It->atBegin())) ||
         llvm::any_of(tokensOf(Range),
                      [&](const Token &T) { return isUncertain(T.Text); });
}

bool Gaps::alwaysEndsStatement(const Span &Use) const {
  std::vector<Token> Tokens = tokensOf(Use);
  llvm::StringRef Name = Tokens.empty() ? "" : Tokens.front().Text;
  auto Own = Definitions.find(Name);
  auto Ends = [&](const MacroText &Macro) {
    return Macro.IsFunctionLike == (Tokens.size() > 1) && !Macro.Body.empty() &&
           (Macro.Body.back() == ";" || Macro.Body.back() == "}");
  };
  return Own != Definitions.end() && !Overridable.contains(Name) &&
         Ends(readMacro(tokensOf(Own->second))) &&
         llvm::all_of(Others.Macros.lookup(Name), Ends);
}

llvm::StringRef Gaps::stringifierOf(const Span &Range) const {
  auto It = InStrings.lower_bound(Range.atBegin());
  return It != InStrings.end() && Range.contains(It->first) ? It->second : "";
}

Objection Gaps::errorWithin(const Span &Range) const {
  return firstWithin(Errors, Range);
}

static bool isInCapitals(llvm::StringRef Word) {
  return Word.size() > 1 && Word == Word.upper();
}

void Gaps::findLostStatements() {
  std::map<llvm::StringRef, Statements> ByFile;
  for (const auto &[Where, Message] : Errors) {
    const llvm::StringRef Text = Places.text({Where.File, 0, UINT_MAX});
    const llvm::ArrayRef<Token> Tokens =
        ByFile.try_emplace(Where.File, Text).first->second.around(Where.Begin);
    if (Tokens.empty())
      continue;
    const Span Whole{Where.File, Tokens.front().Offset, Tokens.back().end()};
    // In `OPTION(int, n)`, Clang complains of the type and not of the macro.
    const Token &First = Tokens.front();
    if (Tokens.size() > 1 && Tokens[1] == "(" && isInCapitals(First.Text) &&
        !PP.getIdentifierInfo(First.Text)->hadMacroDefinition()) {
      Lost.push_back(
          {Whole, {Message, {Where.File, First.Offset, First.end()}}, true});
      continue;
    }
    const llvm::StringRef Word =
        Text.substr(Where.Begin).take_while([](char C) {
          return llvm::isAlnum(C) || C == '_';
        });
    Lost.push_back({Whole, {Message, Where}, isInCapitals(Word)});
  }
}

std::vector<Span> Gaps::skippedIn(llvm::StringRef File) const {
  std::vector<Span> Ranges;
  for (const Skip &Branch : Skips) {
    bool IsRepeat =
        Branch.IsDead && !Places.text(Branch.Where).contains("if 0");
    if (Branch.Where.File == File && !IsRepeat)
      Ranges.push_back(Branch.Where);
  }
  return Ranges;
}

void Gaps::collectWordsInMacros() {
  auto Add = [&](const MacroText &Macro) {
    for (const Token &T : Macro.Body)
      if (!llvm::is_contained(Macro.Parameters, T.Text))
        InMacros.insert(T.Text);
  };
  for (const auto &[Name, Where] : Definitions)
    Add(readMacro(tokensOf(Where)));
  for (const auto &[Name, Texts] : Others.Macros)
    llvm::for_each(Texts, Add);
}

std::vector<MacroText> Gaps::definitionsOf(llvm::StringRef Macro) const {
  std::vector<MacroText> All = Others.Macros.lookup(Macro);
  if (auto Own = Definitions.find(Macro); Own != Definitions.end())
    All.push_back(readMacro(tokensOf(Own->second)));
  return All;
}

std::vector<std::string> Gaps::macros() const {
  std::set<llvm::StringRef> Names;
  Names.insert(Definitions.keys().begin(), Definitions.keys().end());
  Names.insert(Overridable.keys().begin(), Overridable.keys().end());
  Names.insert(Others.Macros.keys().begin(), Others.Macros.keys().end());
  return {Names.begin(), Names.end()};
}

} // namespace launchfix
