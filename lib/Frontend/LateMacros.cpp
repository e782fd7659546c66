#include "Frontend/LateMacros.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchfix {
namespace {

class LateMacroWatcher : public PPCallbacks {
public:
  LateMacroWatcher(Preprocessor &PP, ArrayRef<std::string> Ahead,
                   const llvm::StringSet<> &Tested, bool &CameLate)
      : PP(PP), Pending(llvm::from_range, Ahead), Tested(Tested),
        CameLate(CameLate) {}

  void MacroDefined(const Token &Name, const MacroDirective *Line) override {
    const MacroDirective *Old = Line->getPrevious();
    remember(Name, Old && Old->isDefined() ? Old->getMacroInfo() : nullptr);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &Old,
                      const MacroDirective *) override {
    remember(Name, Old.getMacroInfo());
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (PP.getSourceManager().isInSystemHeader(Hash) || !Pending.erase(Name))
      return;
    // The C library defines NULL and others again and again.
    for (auto [Macro, Was] : Originals) {
      const MacroInfo *Is = PP.getMacroInfo(Macro);
      CameLate |= Is && Was ? !Is->isIdenticalTo(*Was, PP, false) : Is != Was;
    }
  }

private:
  void remember(const Token &Name, const MacroInfo *Old) {
    if (PP.getSourceManager().isInSystemHeader(Name.getLocation()) &&
        Tested.contains(Name.getIdentifierInfo()->getName()))
      Originals.try_emplace(Name.getIdentifierInfo(), Old);
  }

  Preprocessor &PP;
  llvm::StringSet<> Pending;
  const llvm::StringSet<> &Tested;
  bool &CameLate;
  llvm::DenseMap<const IdentifierInfo *, const MacroInfo *> Originals;
};

} // namespace

void watchForLateMacros(Preprocessor &PP, ArrayRef<std::string> Ahead,
                        const llvm::StringSet<> &Tested, bool &CameLate) {
  PP.addPPCallbacks(
      std::make_unique<LateMacroWatcher>(PP, Ahead, Tested, CameLate));
}

} // namespace launchfix
