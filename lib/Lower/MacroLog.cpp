#include "Lower/MacroLog.h"
#include "Lower/ThirdParty.h"
#include "Lower/ToolchainMacros.h"
#include "Source/Directives.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace launchfix {
namespace {

/// The macros of a library's header that depend on __CUDA_ARCH__, through
/// their text or through the conditions around them.
llvm::StringSet<> findDeviceMacros(StringRef Text) {
  llvm::StringSet<> Found;
  if (!Text.contains("__CUDA_ARCH__"))
    return Found;
  Found.insert("__CUDA_ARCH__");
  const Outline Header = outline(Text);
  for (size_t Known = 0; std::exchange(Known, Found.size()) != Found.size();) {
    std::vector<bool> Depends{false};
    for (const DirectiveLine &Line : Header.Directives) {
      bool Reads = llvm::any_of(identifiersIn(Line.Rest), [&](StringRef Name) {
        return Found.contains(Name) &&
               (Name != Line.Operand || Line.Name != "define");
      });
      if (Line.opensGroup())
        Depends.push_back(Depends.back() || Reads);
      else if (Line.isElse())
        Depends.back() = Depends.back() || Reads;
      else if (Line.Name == "endif" && Depends.size() > 1)
        Depends.pop_back();
      else if (Line.Name == "define" && (Reads || Depends.back()))
        Found.insert(Line.Operand);
    }
  }
  return Found;
}

class Watcher : public PPCallbacks {
public:
  Watcher(Preprocessor &PP, Spans &Places, Preprocessing &Log)
      : PP(PP), Sources(PP.getSourceManager()), Places(Places), Log(Log),
        Options(Sources) {}

  void If(SourceLocation Where, SourceRange, ConditionValueKind) override {
    tested(Where);
  }
  void Elif(SourceLocation Where, SourceRange, ConditionValueKind,
            SourceLocation) override {
    tested(Where);
  }
  void Ifdef(SourceLocation Where, const clang::Token &,
             const MacroDefinition &) override {
    tested(Where);
  }
  void Ifndef(SourceLocation Where, const clang::Token &,
              const MacroDefinition &) override {
    tested(Where);
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!Places.isUserCode(Range.getBegin()))
      return;
    Span Skipped = Places.spelled(Range.getBegin());
    Skipped.End = Sources.getFileOffset(Range.getEnd());
    for (const DirectiveLine &Line : outline(Places.text(Skipped)).Directives)
      if (Line.opensGroup() || Line.isElse())
        for (const std::string &Name : identifiersIn(Line.Rest))
          record(Name);
  }

  void InclusionDirective(SourceLocation Hash, const clang::Token &,
                          StringRef Name, bool, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    bool IsUsers = File && Kind == SrcMgr::C_User;
    bool IsInFile = Places.isUserCode(Hash);
    if (!IsInFile && (!IsUsers || Sources.isInSystemHeader(Hash)))
      return;
    Included.insert(Name);
    SmallString<256> Path;
    if (IsUsers && PP.getFileManager().getVirtualFileSystem().getRealPath(
                       File->getName(), Path))
      Path = File->getName();
    Log.Inclusions.push_back(
        {IsInFile ? Places.spelled(Hash) : Span(), intern(Path)});
  }

  void MacroExpands(const clang::Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    SourceLocation Where = Name.getLocation();
    SourceLocation Defined = Macro.getMacroInfo()->getDefinitionLoc();
    if (Defined.isInvalid() || PP.isParsingIfOrElifDirective() ||
        !Places.isUserCode(Where) || !Sources.isInSystemHeader(Defined))
      return;
    FileID Header = Sources.getFileID(Defined);
    auto [Known, IsNew] = DeviceMacros.try_emplace(Header);
    if (IsNew)
      Known->second = findDeviceMacros(Sources.getBufferData(Header));
    const StringRef Word = Name.getIdentifierInfo()->getName();
    const bool DiffersOnDevice = Known->second.contains(Word);
    if (!DiffersOnDevice &&
        (!mayBeCode(*Macro.getMacroInfo(), Where) ||
         !isOptionalMacro(Word, *Macro.getMacroInfo(), Options, Sources)))
      return;
    while (!Places.isUserCode(Sources.getSpellingLoc(Where)))
      Where = Sources.getImmediateMacroCallerLoc(Where);
    Span Use = Places.spelled(Where);
    if (Log.Unsure.empty() || Log.Unsure.back().Where != Use)
      Log.Unsure.push_back(
          {"a library gives '" + Places.text(Use).str() + "' another meaning " +
               (DiffersOnDevice ? "on the device" : "in another build") +
               ", which was not analysed",
           Use});
  }

  void LexedFileChanged(FileID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID Left,
                        SourceLocation) override {
    if (Reason != LexedFileChangeReason::ExitFile ||
        Left != PP.getPredefinesFileID())
      return;
    for (const auto &[Flag, Undefines] : PP.getPreprocessorOpts().Macros)
      record(StringRef(Flag).substr(0, Flag.find_first_of("=(")));
  }

private:
  /// Rather than a number, a type or an attribute.
  bool mayBeCode(const MacroInfo &Macro, SourceLocation Use) const {
    const auto [File, Offset] = Sources.getDecomposedSpellingLoc(Use);
    const StringRef Rest = Sources.getBufferData(File).substr(Offset);
    return Macro.isFunctionLike() ||
           llvm::any_of(Macro.tokens(),
                        [](const clang::Token &T) {
                          const IdentifierInfo *Word = T.getIdentifierInfo();
                          return T.is(tok::semi) ||
                                 (Word && Word->getName().ends_with("Idx"));
                        }) ||
           (Macro.tokens_empty() &&
            Rest.substr(Rest.find_first_of(" \t\n;")).ltrim().starts_with(";"));
  }

  void tested(SourceLocation Keyword) {
    if (!Places.isUserCode(Keyword))
      return;
    const char *Begin = Sources.getCharacterData(Keyword), *End = Begin;
    while (*End && (*End != '\n' ||
                    StringRef(Begin, End - Begin).rtrim('\r').ends_with("\\")))
      ++End;
    for (const std::string &Name :
         llvm::drop_begin(identifiersIn(StringRef(Begin, End - Begin))))
      record(Name);
  }

  void record(StringRef Name) {
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
    if (!Seen.insert({intern(Name), Macro}).second)
      return;
    if (!Macro || !Places.isUserCode(Macro->getDefinitionLoc()))
      recordOuter(Name, Macro);
    if (Macro)
      for (const clang::Token &T : Macro->tokens())
        if (T.getIdentifierInfo())
          record(T.getIdentifierInfo()->getName());
  }

  void recordOuter(StringRef Name, const MacroInfo *Macro) {
    // One that a library defines between two tests has no one value.
    if (!Recorded.insert(Name).second) {
      llvm::erase_if(Log.Tested,
                     [&](const OuterMacro &Old) { return Old.Name == Name; });
      return;
    }
    OuterMacro &Added = Log.Tested.emplace_back(OuterMacro{Name.str()});
    if (!Macro)
      return;
    Added.Value = "";
    for (const clang::Token &T : Macro->tokens())
      *Added.Value += PP.getSpelling(T) + " ";
    Added.IsFromLibrary = isFromSharedHeader(Name, *Macro, Included, Sources);
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  Spans &Places;
  Preprocessing &Log;
  const LibraryOptions Options;
  llvm::DenseSet<std::pair<StringRef, const MacroInfo *>> Seen;
  llvm::StringSet<> Recorded, Included;
  llvm::DenseMap<FileID, llvm::StringSet<>> DeviceMacros;
};

} // namespace

void logMacros(Preprocessor &PP, Spans &Places, Preprocessing &Log) {
  PP.addPPCallbacks(std::make_unique<Watcher>(PP, Places, Log));
}

} // namespace launchfix
