#include "Frontend/NvccView.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace launchfix {
namespace {

/// The prelude defines each of these with Prefix before its name.
constexpr StringRef Names[] = {"__NVCC__", "__CUDACC_VER_MAJOR__",
                               "__CUDACC_VER_MINOR__", "__CUDACC_VER_BUILD__"};
constexpr StringRef Prefix = "__launchfix";
constexpr StringRef SetPrefix = "__launchfix_set_";
constexpr StringRef UnsetPrefix = "__launchfix_unset_";

class MacroSwitch : public PPCallbacks {
public:
  explicit MacroSwitch(Preprocessor &PP) : PP(PP) {
    for (const auto &[Flag, Undefines] : PP.getPreprocessorOpts().Macros)
      if (StringRef Source = StringRef(Flag).split('=').first;
          nameInUserFiles(Source) != Source)
        Switched.try_emplace(nameInUserFiles(Source), Macro{Source.str()});
    for (StringRef Name : Names)
      Switched.try_emplace(Name, Macro{(Prefix + Name).str()});
  }

  void FileChanged(SourceLocation Where, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    const SourceManager &Sources = PP.getSourceManager();
    bool InUserFile = Kind == SrcMgr::C_User &&
                      Sources.getFileEntryForID(Sources.getFileID(Where));
    for (auto &[Name, Each] : Switched)
      if (Each.IsShown != InUserFile && start(Name, Each)) {
        Each.IsShown = InUserFile;
        swap(Name, Each.Hidden, Where);
      }
  }

private:
  struct Macro {
    /// The macro that holds its value.
    std::string Source;
    bool IsStarted = false, IsShown = false;
    /// Its definition on the other side.
    MacroInfo *Hidden = nullptr;
  };

  MacroInfo *lookUp(StringRef Name) {
    return PP.getMacroInfo(PP.getIdentifierInfo(Name));
  }

  /// False until the flags and the prelude have been read.
  bool start(StringRef Name, Macro &Each) {
    if (Each.IsStarted || !lookUp(Each.Source))
      return Each.IsStarted;
    // The user's own -D wins over the prelude.
    if (Each.Source == (Prefix + Name).str() && lookUp(Name))
      Each.Hidden = lookUp(Name);
    else if (!StringRef(Each.Source).starts_with(UnsetPrefix))
      Each.Hidden = lookUp(Each.Source);
    return Each.IsStarted = true;
  }

  void swap(StringRef Name, MacroInfo *&Hidden, SourceLocation Where) {
    IdentifierInfo *Identifier = PP.getIdentifierInfo(Name);
    MacroInfo *Shown = std::exchange(Hidden, lookUp(Name));
    if (Shown && Shown != Hidden)
      PP.appendDefMacroDirective(Identifier, Shown, Where);
    else if (Shown != Hidden)
      PP.appendMacroDirective(Identifier, new (PP.getPreprocessorAllocator())
                                              UndefMacroDirective(Where));
  }

  Preprocessor &PP;
  llvm::StringMap<Macro> Switched;
};

} // namespace

void showNvccToUserFiles(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<MacroSwitch>(PP));
}

std::string showToUserFiles(StringRef Macro,
                            const std::optional<std::string> &Value) {
  return Value ? ("-D" + SetPrefix + Macro + "=" + *Value).str()
               : ("-D" + UnsetPrefix + Macro).str();
}

bool showsDeviceSide(const Preprocessor &PP) {
  return llvm::any_of(PP.getPreprocessorOpts().Macros, [](const auto &Flag) {
    return StringRef(Flag.first)
        .starts_with((SetPrefix + "__CUDA_ARCH__=").str());
  });
}

StringRef nameInUserFiles(StringRef Macro) {
  if (!Macro.consume_front(SetPrefix))
    Macro.consume_front(UnsetPrefix);
  return Macro;
}

} // namespace launchfix
