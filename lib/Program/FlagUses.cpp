#include "Program/FlagUses.h"
#include "Project/FileKind.h"
#include "Source/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace launchfix {

static bool isInWord(char C) { return isAlnum(C) || C == '_'; }

static StringRef lastWord(StringRef Text) {
  size_t Begin = Text.size();
  while (Begin > 0 && isInWord(Text[Begin - 1]))
    --Begin;
  return Text.substr(Begin);
}

/// Scripts have no one syntax, so quotes and comments are not told apart.
static std::vector<StringRef> wordsIn(StringRef Text) {
  std::vector<StringRef> Words;
  for (Text = Text.drop_until(isInWord); !Text.empty();) {
    const StringRef Word = Text.take_while(isInWord);
    if (!isDigit(Word.front()))
      Words.push_back(Word);
    Text = Text.drop_front(Word.size()).drop_until(isInWord);
  }
  return Words;
}

/// With the lines that a backslash joins to it, from Offset on.
static StringRef restOfLine(StringRef Text, size_t Offset) {
  size_t End = Text.find('\n', Offset);
  while (End != Text.npos && Text.take_front(End).rtrim('\r').ends_with("\\"))
    End = Text.find('\n', End + 1);
  return Text.slice(Offset, End);
}

/// What a script gives its own variables, as in `K ?= fill`, `set(K fill)` or
/// `for k in fill scale`.
static StringMap<std::vector<StringRef>> readVariables(StringRef Text) {
  StringMap<std::vector<StringRef>> Values;
  for (size_t At = 0; At < Text.size();) {
    const StringRef Line = restOfLine(Text, At);
    At += Line.size() + 1;
    for (StringRef Statement : split(Line.split('#').first, ';')) {
      const std::vector<StringRef> Words = wordsIn(Statement);
      for (auto [Index, Word] : enumerate(Words)) {
        const StringRef Rest = Statement.substr(Word.end() - Statement.begin());
        if (Rest.ltrim(" \t:?+").starts_with("=") ||
            (Index > 0 && is_contained({"for", "foreach", "set", "append"},
                                       Words[Index - 1].lower()))) {
          append_range(Values[Word], drop_begin(Words, Index + 1));
          break;
        }
      }
    }
  }
  return Values;
}

/// The macro that Before, the text up to an `=`, begins to define; else empty.
/// Where a script lists definitions, they need no -D.
static StringRef macroAtEnd(StringRef Before, bool ListsDefinitions) {
  if (Before.ends_with(")"))
    Before = Before.rsplit('(').first;
  const StringRef Word = lastWord(Before);
  Before = Before.drop_back(Word.size());
  if (Word.starts_with("D") && (Before.ends_with("-") || Before.ends_with("/")))
    return Word.drop_front();
  const StringRef Flag = Before.rtrim(" \t\"',=");
  const bool IsMacro = Flag.ends_with("-D") ||
                       Flag.ends_with("-define-macro") ||
                       (ListsDefinitions && Word.upper() == Word);
  return IsMacro ? Word : "";
}

/// The value at the start of Rest. One that is put together, or that may have
/// spaces, is taken to fill the line.
static StringRef valueIn(StringRef Rest, bool IsQuoted) {
  const StringRef Word = Rest.take_until(isSpace);
  const size_t Quotes = IsQuoted + Word.count('"') + Word.count('\'');
  const bool GoesOn = Quotes % 2 || Word.count('(') > Word.count(')') ||
                      Word.contains('%') || Word.contains("{}") ||
                      Word.trim("\"'+").empty();
  return GoesOn ? Rest : Word;
}

FlagUses::FlagUses(Repository &Files, ArrayRef<std::string> Paths,
                   StringRef Root)
    : Files(Files) {
  std::set<StringRef> Folders;
  for (const std::string &File : Paths) {
    if (kindOf(File) == FileKind::Other)
      readScript(File);
    for (StringRef Folder : foldersAbove(File, Root))
      if (Folders.insert(Folder).second)
        if (const std::string Lists = joinPath(Folder, "CMakeLists.txt");
            isWithin(Lists, Root) && !Files.leavesOut(Lists))
          readScript(Lists);
  }
}

void FlagUses::readScript(StringRef Script) {
  const StringRef Text = Files.textOf(Script);
  std::optional<StringMap<std::vector<StringRef>>> Variables;
  auto Define = [&](StringRef Macro, StringRef Value) {
    SmallSetVector<StringRef, 8> Words;
    Words.insert_range(wordsIn(Value));
    if (!Words.empty() && !Variables)
      Variables = readVariables(Text);
    for (size_t At = 0; At < Words.size(); ++At)
      Words.insert_range(Variables->lookup(Words[At]));
    const Token Place{Token::Word, Macro,
                      unsigned(Macro.begin() - Text.begin())};
    for (StringRef Word : Words)
      Spellers[Word].push_back({Macro.str(), Files.placeOf(Script, Place)});
  };

  const bool IsSetup = Text.contains("define_macros");
  const bool ListsDefinitions = IsSetup || Text.contains("defines = [") ||
                                Text.contains_insensitive("_definitions");
  for (size_t At = 0; (At = Text.find('=', At)) != Text.npos; ++At) {
    const StringRef Before = Text.take_front(At);
    const StringRef Macro = macroAtEnd(Before, ListsDefinitions);
    if (Macro.empty())
      continue;
    const StringRef Lead = Before.substr(Before.find_last_of(" \t\n") + 1);
    Define(Macro, valueIn(restOfLine(Text, At + 1),
                          (Lead.count('"') + Lead.count('\'')) % 2));
  }
  // As in define_macros=[("KERNEL", "fill")].
  for (size_t At = 0; IsSetup && (At = Text.find('(', At)) != Text.npos;) {
    auto [Macro, Value] = Text.slice(At + 1, Text.find(')', At)).split(',');
    if (Macro.ltrim().find_first_of("\"'") == 0)
      Define(Macro.trim(" \t\r\n\"'"), Value);
    ++At;
  }
  for (size_t At = 0; (At = Text.find("-include", At)) != Text.npos;) {
    At += StringRef("-include").size();
    const StringRef Header = restOfLine(Text, At).ltrim(" \t\"',=");
    readForcedHeaders(sys::path::filename(
        Header.substr(0, Header.find_first_of(" \t\r\"',)"))));
  }
}

/// Such a header comes before all code, which only its macros can name.
void FlagUses::readForcedHeaders(StringRef Name) {
  if (kindOf(Name) != FileKind::Header)
    return;
  std::set<std::string> Headers;
  for (const std::string &File : Files.containing(""))
    if (sys::path::filename(File) == Name) {
      Headers.insert(File);
      Headers.merge(Files.includedBy(File));
    }
  for (const std::string &Header : Headers) {
    const ArrayRef<Token> Tokens = Files.tokensOf(Header);
    for (size_t At = 2; At < Tokens.size(); ++At) {
      if (Tokens[At - 2] != "#" || Tokens[At - 1] != "define")
        continue;
      for (const Token &T : Tokens.drop_front(At + 1).take_until(
               std::mem_fn(&Token::StartsLine)))
        if (T.Is == Token::Word)
          Spellers[T.Text].push_back(
              {Tokens[At].Text.str(), Files.placeOf(Header, T)});
    }
  }
}

Span FlagUses::find(StringRef Name,
                    function_ref<bool(StringRef)> IsUsed) const {
  SmallSetVector<StringRef, 8> Words;
  Words.insert(Name);
  for (size_t At = 0; At < Words.size(); ++At) {
    const auto Found = Spellers.find(Words[At]);
    if (Found == Spellers.end())
      continue;
    for (const Definition &Each : Found->second)
      if (Words.insert(Each.Macro) && IsUsed(Each.Macro))
        return Each.Where;
  }
  return {};
}

bool FlagUses::reaches(StringRef File, StringRef Name) const {
  return bool(find(Name, [&](StringRef Macro) {
    auto Uses = [&](StringRef Part) {
      return Files.textOf(Part).contains(Macro) &&
             is_contained(Files.tokensOf(Part), Macro);
    };
    return Uses(File) || any_of(Files.includedBy(File), Uses);
  }));
}

} // namespace launchfix
