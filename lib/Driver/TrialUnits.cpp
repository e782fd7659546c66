// What a compiler would say of the patched text, and which fix is to blame.

#include "Driver/NewDiagnostics.h"
#include "Driver/Trial.h"
#include "Program/Mentions.h"
#include "Project/FileKind.h"
#include "Source/Tokens.h"
#include <array>
#include <climits>

namespace launchfix {

/// A template or an inline function is compiled only where it is used. Another
/// source that merely declares it depends on that use.
static Objection findLostFunction(const Unit &Before, const Unit &After,
                                  Repository &Files, SourceFiles &Sources) {
  for (const Function &Each : Before.Functions) {
    if (Each.IsKernel || !Each.IsVisible || !Each.HasBody ||
        Each.Where.File != Before.MainFile)
      continue;
    const llvm::StringRef Head = Sources.text(Each.Where).split('{').first;
    auto IsNamesake = [&](const Function &F) { return F.Name == Each.Name; };
    if ((!Each.IsTemplate && !mentions(Head, "inline") &&
         !mentions(Head, "constexpr") && !mentions(Head, "template")) ||
        llvm::count_if(After.Functions, IsNamesake) >=
            llvm::count_if(Before.Functions, IsNamesake))
      continue;
    for (const std::string &File : Files.mentioning(Each.Name))
      if (const Mentions Found(Files, File, Each.Name);
          kindOf(File) == FileKind::Source && Found.MayImport &&
          Found.HasPrototype && !Found.HasDefinition &&
          !areSeparatePrograms(Files, File, Before.MainFile, Each.Name))
        return Refusal{"it would drop the use of '" + Each.Name +
                           "' that compiles it for this file; define it in a "
                           "header",
                       Found.Words.front()};
  }
  return std::nullopt;
}

void Trial::checkUnits() {
  checkDiagnostics();
  for (auto [Before, After] : llvm::zip(Affected, Counterparts)) {
    if (Objection Lost =
            findLostFunction(*Before, *After, Old.repository(), Sources))
      for (size_t Index : blame({}, *Before))
        Failed.try_emplace(Index, *Lost);
    if (Before->StartupInstances != After->StartupInstances)
      for (size_t Index : blame({}, *Before))
        Failed.try_emplace(Index,
                           Refusal{"it would drop the only use of a template "
                                   "that runs code when the program starts"});
  }
}

void Trial::checkDiagnostics() {
  for (auto [Before, After] : llvm::zip(Affected, Counterparts))
    for (const Refusal &Error : newErrors(*Before, *After))
      for (size_t Index : blame(original(Error.Where), *Before))
        Failed.try_emplace(
            Index, Refusal{"its text would not compile: " + Error.Message,
                           original(Error.Where)});
  if (!Failed.empty())
    return;

  // The lint's own parse logs no warnings, and a clean text needs no other.
  std::vector<const Unit *> Warned;
  llvm::copy_if(Counterparts, std::back_inserter(Warned),
                [&](const Unit *After) {
                  return !newWarnings({}, *After, Patched).empty();
                });
  for (auto [Before, After] : llvm::zip(Unfixed.loadLike(Warned), Warned))
    for (const Refusal &Warning : newWarnings(*Before, *After, Patched)) {
      const Span Where = original(Warning.Where);
      std::vector<size_t> Blamed = blame(Where, *Before);
      // One use is enough to keep a name.
      const auto Dropper = llvm::find_if(Blamed, [&](size_t Index) {
        return dropsName(Result.Fixes[Index], unusedName(Warning));
      });
      if (Dropper != Blamed.end())
        Blamed = {*Dropper};
      for (size_t Index : Blamed)
        Failed.try_emplace(
            Index, Refusal{"its text would draw a warning: " + Warning.Message,
                           Where});
    }
}

bool Trial::dropsName(const Fix &Change, llvm::StringRef Name) const {
  return !Name.empty() && llvm::any_of(Change.Edits, [&](const Edit &Each) {
    return mentions(Sources.text(Each.Range), Name);
  });
}

/// The fixes that edit the line of an error; else its function; else its
/// unit.
std::vector<size_t> Trial::blame(const Span &Error, const Unit &In) const {
  std::array<std::vector<Span>, 3> Circles;
  if (Error)
    Circles[0].push_back(Sources.lineOf(Error));
  for (const Function &Each : In.Functions)
    if (Each.Where.contains(Error))
      Circles[1].push_back(Each.Where);
  for (const SourceDigest &File : In.Files)
    Circles[2].push_back({File.Path, 0, UINT_MAX});

  std::vector<size_t> Blamed;
  for (const std::vector<Span> &Circle : Circles) {
    llvm::copy_if(Chosen, std::back_inserter(Blamed), [&](size_t Index) {
      return llvm::any_of(Result.Fixes[Index].Edits, [&](const Edit &Each) {
        return llvm::any_of(Circle, [&](const Span &Around) {
          return Around.contains(Each.Range.atBegin());
        });
      });
    });
    if (!Blamed.empty())
      break;
  }
  return Blamed;
}

} // namespace launchfix
