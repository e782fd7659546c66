#include "Driver/Verify.h"
#include "Builds/OtherBuilds.h"
#include "Driver/Trial.h"
#include "Legality/Conditions.h"
#include "Program/FlagUses.h"
#include "Program/LoadProgram.h"
#include "Runtime/Helper.h"
#include "Source/Tokens.h"

namespace launchfix {

namespace {

/// A word that a fix brings to a unit may be a macro in a build that was not
/// parsed, since nothing in the unit depended on it.
Objection findReplacedWord(const Fix &Change, Program &Code, FlagUses &Flags) {
  for (const Edit &Each : Change.Edits)
    for (const Token &T : tokenize(Each.Text)) {
      const Span Macro = Flags.findMacro(Each.Range.File, T.Text);
      if (!Macro)
        continue;
      auto HasWord = [&](const SourceDigest &File) {
        const llvm::StringRef Text = Code.sources().text(File.Path);
        return !helperVersion(Text) && mentions(Text, T.Text);
      };
      auto IsEdited = [&](const SourceDigest &File) {
        return File.Path == Each.Range.File;
      };
      for (const Unit *In : Code.units())
        if (llvm::any_of(In->Files, IsEdited) &&
            llvm::none_of(In->Files, HasWord))
          return Refusal{"this macro would replace its '" + T.Text.str() +
                             "' in another build; rename the macro",
                         Macro};
    }
  return std::nullopt;
}

/// The tokens that Each adds, with a comma for each copy of a text that Change
/// replaces.
std::vector<llvm::StringRef> ownTokens(const Edit &Each, const Fix &Change,
                                       SourceFiles &Sources) {
  auto TextsOf = [](llvm::StringRef Code) {
    std::vector<llvm::StringRef> Texts;
    llvm::transform(tokenize(Code), std::back_inserter(Texts),
                    std::mem_fn(&Token::Text));
    return Texts;
  };
  std::vector<llvm::StringRef> Own = TextsOf(Each.Text);
  for (const Edit &Other : Change.Edits) {
    const std::vector<llvm::StringRef> Old = TextsOf(Sources.text(Other.Range));
    for (auto At = Own.begin();
         Old.size() > 1 && (At = std::search(At, Own.end(), Old.begin(),
                                             Old.end())) != Own.end();)
      At = Own.insert(Own.erase(At, At + Old.size()), ",") + 1;
  }
  return Own;
}

/// A build that only gives a macro another value is not parsed, so the fix's
/// `3 * N` would meet -DN=1024+2 unseen.
Objection findLooseOperand(const Fix &Change, Program &Code, FlagUses &Flags) {
  for (const Edit &Each : Change.Edits) {
    const auto Own = ownTokens(Each, Change, Code.sources());
    for (auto [At, Word] : llvm::enumerate(Own)) {
      const Span Value = Flags.findLooseValue(Each.Range.File, Word);
      const bool IsWhole =
          (At == 0 || llvm::is_contained({"(", ",", "="}, Own[At - 1])) &&
          (At + 1 == Own.size() ||
           llvm::is_contained({")", ",", ";"}, Own[At + 1]));
      auto HasMacro = [&, Word = Word](const Unit *In) {
        return llvm::binary_search(In->Macros, Word);
      };
      if (Value && !IsWhole && llvm::any_of(Code.units(), HasMacro))
        return Refusal{"it computes with '" + Word.str() +
                           "', and this value would not stay one operand; put "
                           "it in parentheses",
                       Value};
    }
  }
  return std::nullopt;
}

Failures tryFixes(llvm::ArrayRef<FileChange> Changes, const Plan &Result,
                  const std::set<size_t> &Chosen, Program &Code,
                  const ParseOptions &Options, SourceFiles &Sources) {
  FileTexts Texts;
  for (const FileChange &Each : Changes) {
    Texts[Each.File.str()] = Each.After;
    // A header means something in each file that includes it.
    if (!Each.IsHelper)
      Code.loadIncluders(Each.File);
  }
  SourceFiles Patched = Sources.overlaidWith(Texts);
  ParseOptions ForFixes = Options;
  ForFixes.Payer = Budget::Fixing;
  Program New(ForFixes, Patched);
  Failures Failed;
  FlagUses Flags(Code.wholeRepository(), Code.root());
  for (size_t Index : Chosen)
    if (Objection Clash = findReplacedWord(Result.Fixes[Index], Code, Flags))
      Failed.try_emplace(Index, *Clash);
    else if (Objection Loose =
                 findLooseOperand(Result.Fixes[Index], Code, Flags))
      Failed.try_emplace(Index, *Loose);
  if (Failed.empty())
    Failed = Trial(Changes, Result, Chosen, Code, New, Sources, Patched).run();
  for (Program *Other : Code.parsedVariants())
    if (Failed.empty()) {
      Failed = Trial(Changes, Result, Chosen, *Other, New.variantLike(*Other),
                     Sources, Patched)
                   .run();
      for (auto &[Index, Why] : Failed)
        Why = inBuild(Why, *Other);
    }
  return Failed;
}

} // namespace

llvm::Error verifyFixes(Plan &Result, llvm::ArrayRef<Patch> Patches,
                        std::set<size_t> &Chosen, Program &Code,
                        const ParseOptions &Options, SourceFiles &Sources) {
  while (SkippedCondition == Condition::None) {
    std::set<size_t> Fixes(Chosen.begin(),
                           Chosen.lower_bound(Result.Fixes.size()));
    if (Fixes.empty())
      break;
    auto Changes = mergePatches(Patches, Chosen, Sources);
    if (!Changes)
      return Changes.takeError();
    Failures Failed = tryFixes(*Changes, Result, Fixes, Code, Options, Sources);
    if (Failed.empty())
      break;

    for (Verdict &Launch : Result.Verdicts)
      if (auto Why = Failed.find(Launch.FixIndex.value_or(-1));
          Why != Failed.end()) {
        Launch.Refused = {
            "the fix was withdrawn when it was checked: " + Why->second.Message,
            Why->second.Where ? Why->second.Where : Launch.Launch};
        Launch.FixIndex.reset();
      }
    for (const auto &[Index, Why] : Failed)
      Chosen.erase(Index);
  }
  return llvm::Error::success();
}

} // namespace launchfix
