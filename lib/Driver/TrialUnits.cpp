// What a compiler would say of the patched text, and which fix is to blame.

#include "Driver/NewDiagnostics.h"
#include "Driver/Trial.h"
#include "Program/Mentions.h"
#include "Project/FileKind.h"
#include "Source/Directives.h"
#include "Source/RelativePaths.h"
#include "Source/Tokens.h"
#include "llvm/Support/Path.h"
#include <array>
#include <climits>
#include <map>

namespace launchfix {

/// Whether some build skips the text at Offset. None defines an include guard.
static bool isConditional(llvm::ArrayRef<DirectiveLine> Lines,
                          unsigned Offset) {
  for (auto [Line, Next] : llvm::zip(Lines, llvm::drop_begin(Lines)))
    if ((Line.opensGroup() || Line.isElse()) && Line.End <= Offset &&
        Offset < Line.BranchEnd &&
        (!Line.IsLeading || Line.Name != "ifndef" || Next.Name != "define" ||
         Next.Operand != Line.Operand))
      return true;
  return false;
}

/// Whether every build of File reads Place. Seen holds the files that were
/// tried.
static bool alwaysReads(const std::string &File, const Span &Place,
                        Repository &Files, std::set<std::string> &Seen) {
  if (!Seen.insert(File).second)
    return false;
  const std::vector<DirectiveLine> Lines =
      outline(Files.textOf(File)).Directives;
  if (File == Place.File)
    return !isConditional(Lines, Place.Begin);
  for (const std::string &Inner : Files.includedBy(File))
    for (const DirectiveLine &Line : Lines)
      if (Line.Name == "include" &&
          llvm::sys::path::filename(Line.Operand) ==
              llvm::sys::path::filename(Inner) &&
          !isConditional(Lines, Line.End - 1) &&
          alwaysReads(Inner, Place, Files, Seen))
        return true;
  return false;
}

/// Whether Root may name Name other than in its one declaration.
static bool mayUse(const std::string &Root, llvm::StringRef Name,
                   Repository &Files) {
  std::set<std::string> Read = Files.includedBy(Root);
  Read.insert(Root);
  size_t Words = 0;
  for (const std::string &File : Read)
    Words += llvm::count(Files.tokensOf(File), Name) +
             llvm::count(Files.tokensOf(File), "##");
  return Words != 1;
}

/// A source that may have only a declaration of Lost; else empty.
static std::string findDependant(const OnDemand &Lost, const std::string &Own,
                                 Repository &Files) {
  std::set<std::string> Declarers;
  if (Lost.Declared != Lost.Where)
    Declarers.insert(Lost.Declared.File.str());
  for (const std::string &File : Files.mentioning(Lost.Name))
    if (const Mentions Found(Files, File, Lost.Name);
        Found.MayImport && Found.HasPrototype && File != Lost.Where.File)
      Declarers.insert(File);
  for (const std::string &Declarer : Declarers)
    for (const std::string &Root : Files.rootsOf(Declarer))
      if (std::set<std::string> Seen;
          Root != Own && kindOf(Root) == FileKind::Source &&
          !alwaysReads(Root, Lost.Where, Files, Seen) &&
          mayUse(Root, Lost.Name, Files) &&
          !areSeparatePrograms(Files, Root, Own, Lost.Name))
        return Root;
  return "";
}

static Objection whyNeeded(const OnDemand &Lost, const std::string &Own,
                           Repository &Files) {
  if (Lost.Is == OnDemand::Startup)
    return Refusal{"it would drop the only use of a template that runs code "
                   "when the program starts"};
  if (Lost.Is == OnDemand::Copy)
    return Refusal{"the lambda would no longer hold a copy of '" + Lost.Name +
                       "'; list it among the captures",
                   Lost.Where};
  const std::string User = findDependant(Lost, Own, Files);
  if (User.empty())
    return std::nullopt;
  return Refusal{"it would drop the use of '" + Lost.Name +
                     "' that compiles it for '" + shortPath(User) +
                     "'; define it where it is declared",
                 Lost.Where};
}

void Trial::checkUnits() {
  checkDiagnostics();
  for (auto [Before, After] : llvm::zip(Affected, Counterparts)) {
    if (Before->Preprocessed.Counted != After->Preprocessed.Counted)
      for (size_t Index : blame({}, *Before))
        Failed.try_emplace(
            Index, Refusal{"it would drop or repeat a use of __COUNTER__, "
                           "which changes the later ones"});
    auto KeyOf = [](const OnDemand &Each) {
      return std::tuple(Each.Is, llvm::StringRef(Each.Name), Each.Where.File);
    };
    std::map<decltype(KeyOf({})), int> Lost;
    for (const OnDemand &Each : Before->Demanded)
      ++Lost[KeyOf(Each)];
    for (const OnDemand &Each : After->Demanded)
      --Lost[KeyOf(Each)];
    for (const OnDemand &Each : Before->Demanded)
      if (Lost[KeyOf(Each)] > 0)
        if (Objection Why = whyNeeded(Each, Before->MainFile, Old.repository()))
          for (size_t Index :
               blame(Each.Is == OnDemand::Copy ? Each.Where : Span(), *Before))
            Failed.try_emplace(Index, *Why);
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

  for (auto [Before, After] : llvm::zip(Affected, Counterparts))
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
