#include "Builds/DeviceNames.h"

namespace launchfix {

bool isTargetCondition(llvm::StringRef Macro) {
  return Macro == "NV_IS_DEVICE" || Macro == "NV_IS_HOST" ||
         Macro.starts_with("NV_PROVIDES_SM_") ||
         Macro.starts_with("NV_IS_EXACTLY_SM_") ||
         Macro.starts_with("NV_HAS_FEATURE_SM_");
}

bool isDeviceOnly(llvm::StringRef Macro) {
  return (Macro.starts_with("__CUDA_ARCH_") && Macro != "__CUDA_ARCH_LIST__") ||
         Macro.starts_with("__CUDA_PREC_") || Macro == "__CUDA_FTZ" ||
         Macro == "CUDA_DOUBLE_MATH_FUNCTIONS" || isTargetCondition(Macro);
}

namespace {
struct Dependence {
  bool of(const Token &T) const {
    return T.Is == Token::Word &&
           (isDeviceOnly(T.Text) || Names.contains(T.Text));
  }

  bool of(llvm::ArrayRef<Token> Tokens) const {
    return llvm::any_of(Tokens, [&](const Token &T) { return of(T); });
  }

  bool ofBranch(const Directive *Branch) const {
    for (; Branch; Branch = Branch->Around)
      for (const Directive *Test = Branch->First; Test; Test = Test->Next)
        if (of(Test->Operands))
          return true;
    return false;
  }

  bool of(const Directive *Line) const {
    return Files.contains(Line->File) || of(Line->Operands) ||
           ofBranch(Line->Around);
  }

  bool of(const TopLevel *Declaration) const {
    const FileMap &File = *Declaration->File;
    bool WithBodies = Declaration->needsBodies();
    for (size_t At = Declaration->Begin; At < Declaration->End; ++At)
      if ((WithBodies || !File.IsInBody[At]) && of(File.Tokens[At]))
        return true;
    return Files.contains(&File) ||
           ofBranch(File.branchAt(File.Tokens[Declaration->Begin].Offset));
  }

  llvm::StringSet<> Names;
  llvm::DenseSet<const FileMap *> Files;
};
} // namespace

llvm::StringSet<> findDeviceNames(const SourceMap &Map) {
  Dependence Found;
  auto Depends = [&](const auto *Text) { return Found.of(Text); };
  bool Grew = llvm::any_of(Map.Files, [&](const auto &File) {
    return Found.of(File.second->Tokens);
  });
  auto AddNames = [&](const auto &Table) {
    for (const auto &[Name, Texts] : Table)
      if (!Found.Names.contains(Name) && llvm::any_of(Texts, Depends))
        Grew |= Found.Names.insert(Name).second;
  };
  while (std::exchange(Grew, false)) {
    for (auto [Line, Target] : Map.Included)
      Grew |= Depends(Line) && Found.Files.insert(Target).second;
    AddNames(Map.Macros);
    AddNames(Map.Declared);
  }
  return std::move(Found.Names);
}

} // namespace launchfix
