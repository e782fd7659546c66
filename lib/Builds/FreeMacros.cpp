#include "Builds/FreeMacros.h"
#include "Builds/Condition.h"
#include "Builds/DeviceNames.h"
#include "llvm/ADT/StringSwitch.h"

namespace launchfix {

/// The oldest version under which the helper builds; else 0.
static int64_t oldestOf(llvm::StringRef Macro) {
  return llvm::StringSwitch<int64_t>(Macro)
      .Case(Architecture, 350)
      .Cases({"CUDA_VERSION", "CUDART_VERSION", "__CUDART_API_VERSION"}, 11080)
      .Case("__CUDACC_VER_MAJOR__", 11)
      .Case("__cplusplus", 201103)
      .Default(0);
}

bool isVersion(llvm::StringRef Macro) { return oldestOf(Macro); }

/// The tokens of a directive whose values count, as those under `defined` do
/// not.
static std::vector<llvm::StringRef> valuesIn(const Directive &Line) {
  std::vector<llvm::StringRef> Values;
  if (Line.Name != "if" && Line.Name != "elif" && !Line.isDefine())
    return Values;
  bool IsAfterDefined = false;
  for (const Token &T : Line.Operands) {
    if (T.Is != Token::Word && T.Is != Token::Number)
      continue;
    if (!std::exchange(IsAfterDefined, T == "defined") && T != "defined")
      Values.push_back(T.Text);
  }
  return Values;
}

/// The numbers that Macro meets in conditions, directly or through other
/// macros. It is empty if no condition reads the value.
static std::set<int64_t> numbersMetBy(llvm::StringRef Macro,
                                      const Slice &Code) {
  std::set<int64_t> Numbers;
  bool IsRead = false;
  llvm::SetVector<llvm::StringRef> Linked;
  Linked.insert(Macro);
  for (size_t Next = 0; Next < Linked.size(); ++Next)
    for (const Directive *Line : Code.Wanted) {
      std::vector<llvm::StringRef> Values = valuesIn(*Line);
      if (!llvm::is_contained(Values, Linked[Next]) ||
          (Line->isDefine() && Line->macro().IsFunctionLike))
        continue;
      IsRead |= !Line->isDefine();
      for (llvm::StringRef Text : Values)
        if (std::optional<int64_t> Number = readInteger(Text))
          Numbers.insert(std::min(*Number, INT64_MAX - 10));
        else
          Linked.insert(Text);
    }
  if (!IsRead)
    return {};
  Numbers.insert(0);
  return Numbers;
}

/// Whether a condition compares Macro with another macro.
static bool meetsMacro(llvm::StringRef Macro, const Slice &Code) {
  for (const Directive *Line : Code.Wanted) {
    llvm::ArrayRef<Token> Words = Line->Operands;
    for (size_t At = 0; Line->First && At + 2 < Words.size(); ++At)
      if (Words[At].Is == Token::Word && isComparison(Words[At + 1].Text) &&
          Words[At + 2].Is == Token::Word &&
          (Words[At] == Macro || Words[At + 2] == Macro))
        return true;
  }
  return false;
}

std::string usualValueOf(llvm::StringRef Macro, const SourceMap &Map) {
  for (const Directive *Line : Map.macrosNamed(Macro))
    if (Line->isDefine() && Line->Operands.size() == 2)
      return Line->Operands[1].Text.str();
  return Macro == Architecture ? "750" : "1";
}

Objection findOpenConstant(const Slice &Code, const llvm::StringSet<> &Settled,
                           const Span &Launch) {
  auto IsOpen = [&](llvm::StringRef Macro) {
    return Code.isFixed(Macro) && !Settled.contains(Macro);
  };
  auto Refuse = [](const std::string &Macro, const Span &Where) {
    // A library's option has no name that a flag could settle.
    if (llvm::StringRef(Macro).contains(' '))
      return Refusal{"a template argument, a type or a conversion depends on " +
                         Macro + ", which another build could change",
                     Where};
    return Refusal{"a build could give '" + Macro +
                       "' any value, and a template argument or the size of a "
                       "type depends on it; -D or -U settles " +
                       Macro,
                   Where};
  };
  for (const Directive *Line : Code.Wanted)
    if (Line->isDefault() && !Line->macro().IsFunctionLike &&
        IsOpen(Line->Operand))
      return Refuse(Line->Operand.str(), Line->Where);
  // A setting that no file defines comes from a flag, or from the toolchain.
  for (const Unit *Each : Code.Map.Units) {
    for (const OuterMacro &Flag : Each->Preprocessed.Tested)
      if (Flag.Value && !Flag.IsFromLibrary && !isDeviceOnly(Flag.Name) &&
          IsOpen(Flag.Name))
        return Refuse(Flag.Name, Launch);
    for (const FixedSetting &Use : Each->Preprocessed.Fixed)
      if (!llvm::is_contained(Each->Macros, Use.Macro) && IsOpen(Use.Macro) &&
          Code.overlaps(Use.Where))
        return Refuse(Use.Macro, Use.Where);
  }
  return std::nullopt;
}

std::vector<MacroValue>
otherValuesOf(llvm::StringRef Macro, const OuterMacro *Own, const Slice &Code) {
  if (Macro == "__CUDACC__" || Macro == "__NVCC__")
    return Own ? std::vector<MacroValue>() : std::vector<MacroValue>{"1"};
  std::vector<MacroValue> Values;
  // An older -std takes a feature of the library away.
  bool IsFeature = Macro.starts_with("__cpp_");
  bool IsAlwaysDefined =
      (Own && Own->IsFromLibrary && !IsFeature &&
       Code.Map.OptionalLibraries.empty()) ||
      (isVersion(Macro) && Macro != Architecture &&
       (Macro != "CUDA_VERSION" || (Own && Own->IsFromLibrary)));
  if (!IsAlwaysDefined && (!Own || Own->Value))
    Values.emplace_back();

  std::set<int64_t> Tried;
  int64_t Oldest = oldestOf(Macro), Step = Macro == Architecture ? 10 : 1;
  // There has to be room for the other macro between this one and a number.
  int Steps = meetsMacro(Macro, Code) ? 2 : 1;
  for (int64_t Number : numbersMetBy(Macro, Code))
    for (int Away = -Steps; Away <= Steps; ++Away)
      Tried.insert(std::max(Number + Away * Step, Oldest ? Oldest : INT64_MIN));
  // A negative value is the least likely, so it is tried last.
  for (bool IsNegative : {false, true})
    for (int64_t Number : Tried)
      if ((Number < 0) == IsNegative)
        Values.emplace_back(std::to_string(Number));
  if (Tried.empty() && (!Own || !Own->Value))
    Values.emplace_back(usualValueOf(Macro, Code.Map));
  return Values;
}

} // namespace launchfix
