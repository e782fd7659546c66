// Make's functions. None runs a command or writes a file.

#include "Project/MakeVariables.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchfix {

/// The last argument takes any commas that are left.
static SmallVector<StringRef> splitArguments(StringRef Function,
                                             StringRef Text) {
  size_t Most = StringSwitch<size_t>(Function)
                    .Cases({"and", "call", "or"}, SIZE_MAX)
                    .Cases({"foreach", "if", "patsubst", "subst"}, 3)
                    .Cases({"addprefix", "addsuffix", "filter", "filter-out",
                            "findstring", "word"},
                           2)
                    .Default(1);
  SmallVector<StringRef> Parts;
  for (size_t Comma; Parts.size() + 1 < Most &&
                     (Comma = findOutsideBrackets(Text, ",")) != Text.npos;
       Text = Text.substr(Comma + 1))
    Parts.push_back(Text.take_front(Comma));
  Parts.push_back(Text);
  if (Most != SIZE_MAX)
    Parts.resize(Most);
  return Parts;
}

/// Only the last part of the path may have wildcards.
static std::string wildcard(FileSystem &FS, StringRef Folder, StringRef Word) {
  StringRef Name = sys::path::filename(Word),
            Parent = Word.drop_back(std::min(Name.size(), Word.size()));
  if (Name.find_first_of("*?[") == Name.npos)
    return FS.exists(joinPath(Folder, Word)) ? Word.str() : "";
  std::optional<GlobPattern> Glob =
      expectedToOptional(GlobPattern::create(Name));
  std::vector<std::string> Matches;
  std::error_code Failed;
  for (vfs::directory_iterator
           Entry = FS.dir_begin(joinPath(Folder, Parent), Failed),
           End;
       Glob && !Failed && Entry != End; Entry.increment(Failed))
    if (StringRef Each = sys::path::filename(Entry->path()); Glob->match(Each))
      // A name with a space is no word, so the pattern has to stand for it.
      Matches.push_back(Each.contains(' ') ? Word.str()
                                           : (Parent + Each).str());
  sort(Matches);
  return join(Matches, " ");
}

/// What a function that maps a list makes of one word; none for any other.
static std::optional<std::string> mapWord(FileSystem &FS, StringRef Folder,
                                          StringRef Function,
                                          ArrayRef<std::string> Given,
                                          StringRef Word) {
  StringRef First = StringRef(Given[0]).trim();
  StringRef Name = Word.substr(Word.rfind('/') + 1);
  if (Function == "patsubst") {
    std::optional<StringRef> Stem = matchPattern(First, Word);
    auto [Before, After] = StringRef(Given[1]).split('%');
    if (!Stem)
      return Word.str();
    return (Before + (Before.size() < Given[1].size() ? *Stem : "") + After)
        .str();
  }
  if (Function == "filter" || Function == "filter-out") {
    bool Matches = any_of(wordsOf(First), [&](StringRef Pattern) {
      return matchPattern(Pattern, Word);
    });
    return Matches == (Function == "filter") ? Word.str() : "";
  }
  if (Function == "addprefix")
    return StringRef(Given[0]).ltrim().str() + Word.str();
  if (Function == "addsuffix")
    return (Word + First).str();
  if (Function == "dir")
    return Name == Word ? "./" : Word.drop_back(Name.size()).str();
  if (Function == "notdir")
    return Name.str();
  if (Function == "basename")
    return Word.drop_back(sys::path::extension(Name).size()).str();
  if (Function == "suffix")
    return sys::path::extension(Name).str();
  if (Function == "abspath" || Function == "realpath")
    return realPath(FS, joinPath(Folder, Word));
  if (Function == "wildcard")
    return wildcard(FS, Folder, Word);
  if (Function == "strip")
    return Word.str();
  return std::nullopt;
}

/// The functions that take a text or a list whole; none for any other.
static std::optional<std::string> mapWhole(StringRef Function,
                                           ArrayRef<std::string> Given) {
  SmallVector<StringRef> Words = wordsOf(Given.back());
  if (Function == "subst") {
    SmallVector<StringRef> Pieces;
    if (Given[0].empty())
      return Given[2];
    StringRef(Given[2]).split(Pieces, Given[0], /*MaxSplit=*/1 << 10);
    return join(Pieces, StringRef(Given[1]).take_front(1 << 10));
  }
  if (Function == "findstring")
    return StringRef(Given[1]).contains(Given[0]) ? Given[0] : "";
  if (Function == "words")
    return std::to_string(Words.size());
  if (Function == "sort") {
    sort(Words);
    return join(Words.begin(), llvm::unique(Words), " ");
  }
  size_t Position = Function == "lastword" ? Words.size() : 1;
  if (Function != "firstword" && Function != "lastword" &&
      (Function != "word" ||
       !to_integer(StringRef(Given[0]).trim(), Position, 10)))
    return std::nullopt;
  return Position - 1 < Words.size() ? Words[Position - 1].str() : "";
}

std::string MakeVariables::expandWith(StringRef Text,
                                      ArrayRef<Assignment> Locals) {
  std::vector<Variable> Outside;
  for (const Assignment &Each : Locals)
    Outside.push_back(
        std::exchange(Values[Each.Name], {Each.Value, /*IsExpanded=*/true}));
  std::string Result = expand(Text);
  for (auto [Each, Old] : zip(Locals, Outside))
    Values[Each.Name] = std::move(Old);
  return Result;
}

/// The functions that decide which of their arguments to expand.
std::string MakeVariables::control(StringRef Function,
                                   ArrayRef<StringRef> Parts) {
  std::string Result, First = expand(Parts[0].trim());
  if (Function == "call") {
    std::vector<Assignment> Locals;
    for (auto [Index, Part] : enumerate(Parts.drop_front()))
      Locals.push_back({std::to_string(Index + 1), "", expand(Part)});
    return expandWith("$(" + First + ")", Locals);
  }
  if (Function == "foreach") {
    const std::string List = expand(Parts[1]);
    for (StringRef Word : wordsOf(List))
      if (Result.size() < MaxValueBytes)
        Result += (Result.empty() ? "" : " ") +
                  expandWith(Parts[2], {{First, "", Word.str()}});
    return Result;
  }
  auto Holds = [](StringRef Value) {
    return !StringRef(withoutMarks(Value)).trim().empty();
  };
  if (Function == "if") {
    Result = expand(Parts[Holds(First) ? 1 : 2]);
    if (hasMarks(First))
      Result += Parts[1].contains("-D") || Parts[2].contains("-D")
                    ? std::string{' ', UnknownMark}
                    : std::string{GuessMark};
    return Result;
  }
  for (StringRef Part : Parts.drop_front())
    if (Holds(First) == (Function == "and"))
      First = expand(Part.trim()) + std::string(hasMarks(First), GuessMark);
  return First;
}

std::string MakeVariables::call(StringRef Function, StringRef Arguments) {
  if (is_contained({"error", "info", "warning"}, Function))
    return "";
  if (Function == "eval") {
    Evaluated.push_back(expand(Arguments));
    return "";
  }
  if (Function == "shell" && Arguments.trim() == "pwd")
    return Folder;
  // Such as pkg-config, whose flags are a library's and not the project's.
  if (Function == "shell")
    return {Arguments.contains("-config") ? GuessMark : UnknownMark};
  SmallVector<StringRef> Parts = splitArguments(Function, Arguments);
  if (is_contained({"and", "call", "foreach", "if", "or"}, Function))
    return control(Function, Parts);

  std::vector<std::string> Given;
  std::string Marks;
  for (StringRef Part : Parts) {
    std::string Value = expand(Part);
    for (char Mark : {UnknownMark, GuessMark})
      if (is_contained(Value, Mark))
        Marks += Mark;
    Given.push_back(withoutMarks(Value));
  }
  if (std::optional<std::string> Whole = mapWhole(Function, Given))
    return *Whole + Marks;
  std::string Result;
  for (StringRef Word : wordsOf(Given.back())) {
    std::optional<std::string> New = mapWord(FS, Folder, Function, Given, Word);
    BytesLeft -= std::min(BytesLeft, Given.size() > 1 ? Given[0].size() : 1);
    if (!New || Result.size() > MaxValueBytes || BytesLeft == 0)
      return {UnknownMark};
    Result += (Result.empty() || New->empty() ? "" : " ") + *New;
  }
  return Result + Marks;
}

} // namespace launchfix
