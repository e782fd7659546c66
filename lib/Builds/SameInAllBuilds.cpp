#include "Builds/SameInAllBuilds.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

/// Whether, in any one build, the same one of a macro's definitions reaches all
/// the code that uses it.
static bool isSameEverywhere(llvm::StringRef Macro, const SourceMap &Map) {
  llvm::ArrayRef<const Directive *> Lines = Map.macrosNamed(Macro);
  if (Map.DeviceNames.contains(Macro) ||
      Lines.front()->File != Lines.back()->File)
    return false;
  for (const Directive *Line = Lines.front(); Line != Lines.back(); ++Line)
    if (Line->isInclude() || Line[1].FollowsCode)
      return false;
  bool HasOneMain = llvm::all_of(Map.Units, [&](const Unit *Each) {
    return Each->MainFile == Map.Units.front()->MainFile;
  });
  // Each file could steer a shared header its own way.
  auto IsSteered = [&](const Token &T) {
    return T != Macro && !Map.macrosNamed(T.Text).empty();
  };
  for (const Directive *Line : Lines)
    for (const Directive *Branch = Line->Around; Branch && !HasOneMain;
         Branch = Branch->Around)
      for (const Directive *Test = Branch->First; Test; Test = Test->Next)
        if (!Test->isGuard() && llvm::any_of(Test->Operands, IsSteered))
          return false;
  return true;
}

bool isMereValue(llvm::StringRef Macro, const SourceMap &Map) {
  auto IsNumber = [&](const Directive *Line) {
    MacroText Own = Line->macro();
    if (!Line->isDefine() || Own.IsFunctionLike || Own.Body.size() != 1)
      return false;
    const Token &Value = Own.Body.front();
    int Number = 0;
    // A word that is tested and never defined can only come from `-D`.
    return llvm::to_integer(Value.Text, Number) ||
           (Line->Around && Line->Around->Operands.size() <= 4 &&
            llvm::is_contained(Line->Around->Operands, Value.Text) &&
            Map.macrosNamed(Value.Text).empty());
  };
  auto IsSetting = [&](const Unit *Each) {
    return llvm::is_contained(Each->Preprocessed.Settings, Macro) ||
           !llvm::is_contained(Each->Macros, Macro);
  };
  return llvm::all_of(Map.macrosNamed(Macro), IsNumber) &&
         Map.declarationsOf(Macro).empty() && isSameEverywhere(Macro, Map) &&
         llvm::all_of(Map.Units, IsSetting);
}

/// What HIP's name for a thing has in common with CUDA's; else empty.
static std::string stemOf(llvm::StringRef Name) {
  Name.consume_back("_t");
  for (llvm::StringRef Prefix : {"hip", "cuda", "cu"})
    if (Name.consume_front_insensitive(Prefix))
      return Name.str();
  return "";
}

bool isPortableName(llvm::StringRef Macro, const SourceMap &Map) {
  llvm::ArrayRef<const Directive *> Lines = Map.macrosNamed(Macro);
  if (Lines.size() != 2 || !Map.declarationsOf(Macro).empty())
    return false;
  std::vector<llvm::StringRef> Names;
  for (const Directive *Line : Lines) {
    if (!Line->isDefine() || Line->Operands.size() != 2)
      return false;
    llvm::StringRef Name = Names.emplace_back(Line->Operands[1].Text);
    if (!Map.macrosNamed(Name).empty() || !Map.declarationsOf(Name).empty())
      return false;
  }
  return Names[0].starts_with_insensitive("hip") !=
             Names[1].starts_with_insensitive("hip") &&
         !stemOf(Names[0]).empty() && stemOf(Names[0]) == stemOf(Names[1]);
}

} // namespace launchfix
