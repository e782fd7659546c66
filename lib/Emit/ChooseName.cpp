#include "Emit/ChooseName.h"
#include "Emit/FileStyle.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace llvm;

namespace launchfix {

using Words = std::vector<std::string>;

static constexpr size_t Short = 14;

/// `scale` and `rows`, for gpu_scale_rows or scaleRowsKernel.
static Words wordsOf(StringRef Kernel) {
  std::string Snake = convertToSnakeFromCamelCase(Kernel);
  Words All;
  for (StringRef Word : split(Snake, '_'))
    if (!is_contained({"", "kernel", "gpu", "cuda"}, Word))
      All.push_back(Word.str());
  if (All.empty() || !isAlpha(All.front().front()))
    All.insert(All.begin(), "kernel");
  return All;
}

/// Whether a word could stand for a kernel.
static bool hasMeaning(const std::string &Word) {
  return Word.size() > 2 && all_of(StringRef(Word).take_front(3), isAlpha) &&
         !is_contained({"all",     "and",  "apply", "calc", "calculate",
                        "compute", "each", "extra", "find", "for",
                        "from",    "get",  "into",  "many", "new",
                        "one",     "per",  "the",   "two",  "with",
                        "without"},
                       Word);
}

/// A short name whole; of a long one, a word that no other kernel has, or else
/// its last two.
static std::string uniqueStem(const Words &Own,
                              const std::set<Words> &Kernels) {
  std::string Whole = join(Own, "_");
  if (Whole.size() <= Short)
    return Whole;
  auto IsUnique = [&](ArrayRef<std::string> Part) {
    return none_of(Kernels, [&](const Words &Other) {
      return Other != Own &&
             std::search(Other.begin(), Other.end(), Part.begin(),
                         Part.end()) != Other.end();
    });
  };
  for (const std::string &Word : Own)
    if (hasMeaning(Word) && IsUnique(Word))
      return Word;
  ArrayRef<std::string> End = ArrayRef(Own).take_back(2);
  return hasMeaning(End.front()) && IsUnique(End) ? join(End, "_") : Whole;
}

/// A long name stands twice between the chevrons, and would break the line
/// there. So it gives way to its last word that no other stem has taken.
static std::string stemOf(const Words &Own, std::set<Words> Kernels) {
  Kernels.insert(Own);
  std::map<Words, std::string> Stems;
  StringSet<> Taken;
  for (const Words &Each : Kernels)
    Taken.insert(Stems[Each] = uniqueStem(Each, Kernels));
  for (auto &[Each, Stem] : Stems)
    for (const std::string &Word : reverse(Each))
      if (Stem.size() > Short + 2 && Word.size() > 3 && hasMeaning(Word) &&
          Taken.insert(Word).second)
        Stem = Word;
  return Stems[Own];
}

/// The last word before the chevrons, outside template arguments.
static StringRef kernelBefore(ArrayRef<Token> Tokens, size_t Chevrons) {
  int Depth = 0;
  for (const Token &T : reverse(Tokens.take_front(Chevrons))) {
    if (T.Is == Token::Word && Depth <= 0)
      return T.Text;
    if (T.Is == Token::Punctuation)
      Depth += int(T.Text.count('>')) - int(T.Text.count('<'));
  }
  return "";
}

/// Whether a grid is the helper's, so that its launch needs no new name.
static bool isSized(ArrayRef<Token> Grid) {
  return Grid.size() > 3 &&
         (Grid[0] == "launchfix" ||
          (Grid[0].Text.contains_insensitive("shape") &&
           Grid[2].Text.rtrim('_') == "grid" && Grid[3] == "("));
}

/// Whether the function's variables, or else its kernel, are in camelCase.
static bool prefersCamelCase(ArrayRef<Token> Tokens, StringRef Kernel) {
  StringSet<> Seen;
  int Votes = 0;
  for (auto [T, Next] : zip(Tokens, Tokens.drop_front())) {
    if (T.Is != Token::Word || !isLower(T.Text.front()) ||
        !is_contained({",", ")", ";", "=", "["}, Next.Text) ||
        T.Text.starts_with("cuda") || T.Text.ends_with("_t") ||
        !Seen.insert(T.Text).second)
      continue;
    // The d_ of a device pointer goes with either habit.
    StringRef Name =
        T.Text.size() > 2 && T.Text[1] == '_' ? T.Text.substr(2) : T.Text;
    Votes += Name.contains('_') ? -1 : any_of(Name, isUpper);
  }
  return Votes ? Votes > 0 : !Kernel.contains('_') && any_of(Kernel, isUpper);
}

std::string chooseName(const Launch &L, StringRef Wanted, SourceFiles &Sources,
                       unsigned Width) {
  const LaunchStatement &Own = L.Site->Statement;
  if (Own.Room == LaunchStatement::Nowhere)
    return Wanted.str();
  const unsigned Here = L.Site->Chevrons.Begin;
  std::vector<Token> Tokens =
      tokenize(Sources.text(Own.Function), Own.Function.Begin);
  auto IsTaken = [&](const std::string &Name) {
    return is_contained(Tokens, Name) || is_contained(Own.Members, Name) ||
           binary_search(L.In->Macros, Name) ||
           binary_search(L.In->OuterNames, Name);
  };

  // The launches whose variables would see, or be seen by, this one's.
  bool HasRival = false;
  StringRef Kernel = L.Site->KernelName;
  std::set<Words> Kernels;
  std::vector<size_t> Earlier;
  for (size_t At : findChevrons(Tokens)) {
    Span Place{Own.Function.File, Tokens[At].Offset, Tokens[At].Offset};
    Kernels.insert(wordsOf(kernelBefore(Tokens, At)));
    if (Place.Begin == Here) {
      Kernel = kernelBefore(Tokens, At);
      continue;
    }
    auto Site = find_if(L.In->Sites, [&](const LaunchSite &Each) {
      return Each.Chevrons.atBegin() == Place && Each.Problem.empty();
    });
    // One that this build does not see may reach to the end of the function.
    bool IsSeen = Site != L.In->Sites.end();
    bool Reaches = Place.Begin < Here &&
                   (!IsSeen || Site->Statement.Scope.contains(Own.Where));
    HasRival |= Reaches || Own.Scope.contains(Place);
    if (Reaches && !isSized(ArrayRef(Tokens).drop_front(At + 1)))
      Earlier.push_back(At);
  }
  if (!HasRival && !IsTaken(Wanted.str()))
    return Wanted.str();

  auto BaseFor = [&](StringRef Launched, unsigned Chevrons) {
    std::string Long =
        stemOf(wordsOf(Launched), Kernels) + "_" + Wanted.ltrim('_').str();
    const Span Line = Sources.lineOf({Own.Function.File, Chevrons, Chevrons});
    const StringRef Before = Sources.text({Line.File, Line.Begin, Chevrons});
    const size_t Rest =
        widthOf(Before) + StringRef("<<<.grid(), .block()>>>(").size();
    // Code before the kernel's name is about to get a line of its own.
    const bool IsTooLong = !Before.contains('(') &&
                           Rest + 2 * Long.size() > Width &&
                           Rest + 2 * Wanted.size() <= Width;
    return IsTooLong ? Wanted.str() : Long;
  };
  std::string Base = BaseFor(Kernel, Here);
  size_t Reserved = count_if(Earlier, [&](size_t At) {
    return BaseFor(kernelBefore(Tokens, At), Tokens[At].Offset) == Base;
  });
  if (prefersCamelCase(Tokens, Kernel))
    Base = convertToCamelFromSnakeCase(Base);
  for (unsigned Number = 1;; ++Number) {
    std::string Name = Number == 1 ? Base : Base + std::to_string(Number);
    if (!IsTaken(Name) && Reserved-- == 0)
      return Name;
  }
}

} // namespace launchfix
