#include "Frontend/Precompile.h"
#include "Frontend/BuiltinHeaders.h"
#include "Frontend/RunClang.h"
#include "Source/Directives.h"
#include "Source/Paths.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace clang;

namespace launchfix {
namespace {

/// Raise it when the meaning of a cached record changes.
constexpr const char *RecordVersion = "3";

/// The values of a cache entry. One with none records that the headers fail.
enum Field { PathField, SizeField, ReadsField, WritesField, IncludesField };

class UseRecorder : public PPCallbacks {
public:
  UseRecorder(Precompiled &Uses, const Preprocessor &PP) : Uses(Uses), PP(PP) {}

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    // A flag holds before the headers too.
    if (!PP.getSourceManager().isWrittenInCommandLineFile(Name.getLocation()))
      add(Uses.Writes, Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    add(Uses.Writes, Name);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    add(Uses.Reads, Name);
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    add(Uses.Reads, Name);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    add(Uses.Reads, Name);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    add(Uses.Reads, Name);
  }
  // `#if NAME` has no callback of its own where NAME is not defined.
  void If(SourceLocation Keyword, SourceRange, ConditionValueKind) override {
    addCondition(Keyword);
  }
  void Elif(SourceLocation Keyword, SourceRange, ConditionValueKind,
            SourceLocation) override {
    addCondition(Keyword);
  }

  bool FileNotFound(StringRef) override { return true; }
  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!Name.starts_with("/"))
      Uses.Includes.insert(Name);
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    Uses.Includes.insert(Name);
  }

private:
  static void add(llvm::StringSet<> &Names, const Token &Name) {
    Names.insert(Name.getIdentifierInfo()->getName());
  }

  void addCondition(SourceLocation Keyword) {
    const char *Begin = PP.getSourceManager().getCharacterData(Keyword);
    const char *End = Begin;
    while (*End && (*End != '\n' || End[-1] == '\\'))
      ++End;
    Uses.Reads.insert_range(identifiersIn(StringRef(Begin, End - Begin)));
  }

  Precompiled &Uses;
  const Preprocessor &PP;
};

/// Its consumer skips every body that it may, as all belong to libraries.
class PrecompileAction : public GeneratePCHAction {
public:
  explicit PrecompileAction(Precompiled &Uses) : Uses(Uses) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<UseRecorder>(Uses, PP));
    return GeneratePCHAction::CreateASTConsumer(Compiler, File);
  }

  Precompiled &Uses;
};

/// Tells errors in the headers, which will recur, from those of a full disk.
struct SourceErrorWatcher : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    Seen |= Level >= DiagnosticsEngine::Error && Info.getLocation().isValid();
  }
  bool Seen = false;
};

std::string joinLines(const llvm::StringSet<> &Names) {
  std::string Lines;
  for (StringRef Name : Names.keys())
    Lines.append(Name).push_back('\n');
  return Lines;
}

llvm::StringSet<> splitLines(StringRef Lines) {
  SmallVector<StringRef> Names;
  Lines.split(Names, '\n', -1, /*KeepEmpty=*/false);
  return {llvm::from_range, Names};
}

std::string sizeOf(StringRef File) {
  uint64_t Size = 0;
  return llvm::sys::fs::file_size(File, Size) ? "" : std::to_string(Size);
}

struct Recipe {
  std::vector<std::string> Arguments;
  const Precompiled *Below;

  std::string key() const {
    std::vector<std::string> Parts = Arguments;
    llvm::append_values(Parts, RecordVersion, getClangFullVersion());
    for (const BuiltinHeader &Header : builtinHeaders())
      llvm::append_values(Parts, Header.Name.str(), hashText(Header.Text));
    return Cache::makeKey(Parts);
  }

  /// Returns what to cache, if anything.
  std::optional<CacheEntry> build(ParserDisk &Disk,
                                  const std::string &Output) const {
    std::vector<std::string> Command = Arguments;
    llvm::append_values(Command, "-fpch-instantiate-templates", "-o", Output,
                        joinPath(BuiltinFolder, "empty.cu"));
    Precompiled Uses;
    PrecompileAction Action(Uses);
    SourceErrorWatcher Errors;
    bool Built = runClang(Command, Disk, Errors, Action);
    if (!Built && !Errors.Seen)
      return std::nullopt;
    CacheEntry Entry{{}, packInputs(Disk.Seen)};
    if (Below)
      Entry.PackedInputs += Below->PackedInputs;
    if (Built)
      Entry.Values = {Output, sizeOf(Output), joinLines(Uses.Reads),
                      joinLines(Uses.Writes), joinLines(Uses.Includes)};
    return Entry;
  }
};

/// The entry may have outlived its file.
bool isUsable(const std::optional<CacheEntry> &Entry) {
  return Entry && (Entry->Values.empty() || sizeOf(Entry->Values[PathField]) ==
                                                Entry->Values[SizeField]);
}

} // namespace

std::optional<Precompiled> precompile(FileSystem &FS,
                                      ArrayRef<std::string> Headers,
                                      const Precompiled *Below,
                                      const CompileFlags &Flags,
                                      const Toolchain &Tools, Cache &Store) {
  Recipe Layer{clangArguments(Tools, Flags, Below ? Below->Path : ""), Below};
  for (const std::string &Header : Headers)
    llvm::append_values(Layer.Arguments, "-include", Header);
  std::string Key = Layer.key();

  std::optional<CacheEntry> Entry = Store.load(Key);
  if (!isUsable(Entry))
    Store.whileLocked(Key, [&] {
      if (Entry = Store.load(Key); isUsable(Entry))
        return;
      // A new name each time: the layers above belong to this very file.
      Entry = Layer.build(
          *makeDisk(FS, Tools, Flags),
          Store.pathOf(Key + "-" +
                       Twine(llvm::sys::Process::GetRandomNumber()) +
                       PrecompiledExtension));
      if (Entry)
        Store.store(Key, *Entry);
      Store.prune(/*Now=*/true);
    });
  if (!isUsable(Entry) || Entry->Values.empty())
    return std::nullopt;
  Cache::markUsed(Entry->Values[PathField]);
  return Precompiled{Entry->Values[PathField], std::move(Entry->PackedInputs),
                     splitLines(Entry->Values[ReadsField]),
                     splitLines(Entry->Values[WritesField]),
                     splitLines(Entry->Values[IncludesField])};
}

} // namespace launchfix
