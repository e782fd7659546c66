#include "Program/FlagUses.h"
#include "Project/FileKind.h"
#include "Project/Scripts.h"
#include "Source/Directives.h"
#include "Source/Paths.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchfix {

/// Data may be all on one line, and this much is read around each `=`.
static constexpr size_t MaxLine = 400;

static bool isInWord(char C) { return isAlnum(C) || C == '_'; }

static StringRef lastWord(StringRef Text) {
  size_t Begin = Text.size();
  while (Begin > 0 && isInWord(Text[Begin - 1]))
    --Begin;
  return Text.substr(Begin);
}

static StringRef lastLine(StringRef Text) {
  return Text.substr(Text.rfind('\n') + 1);
}

/// The macro that Before, the text up to an `=`, begins to define with -D; else
/// empty.
static StringRef flagAtEnd(StringRef Before) {
  const StringRef Word = lastWord(Before);
  Before = Before.drop_back(Word.size());
  if (Word.starts_with("D") && (Before.ends_with("-") || Before.ends_with("/")))
    return Word.drop_front();
  const StringRef Flag = Before.rtrim(" \t\"',=");
  return Flag.ends_with("-D") || Flag.ends_with("-define-macro") ? Word : "";
}

/// The value at the start of Rest. One that may have spaces is taken to fill
/// the line.
static StringRef valueIn(StringRef Rest, bool IsQuoted) {
  const StringRef Word = Rest.take_until(isSpace);
  const size_t Quotes = IsQuoted + Word.count('"') + Word.count('\'');
  return Quotes % 2 || Word.count('(') > Word.count(')') ? Rest : Word;
}

/// Whether Value has a binary operator outside parentheses. It may go on past
/// its closing quote or bracket.
static bool isLoose(StringRef Value) {
  Value = Value.ltrim(" \\\"'+-").take_until([](char C) {
    return StringRef("\"';,").contains(C);
  });
  // A space ends the value, unless an operator follows and not the next flag.
  static const Regex Operator("^(-| *([+*/%<>&|^?]|-[ 0-9(]))");
  int Depth = 0;
  for (auto [At, C] : enumerate(Value)) {
    Depth += (C == '(') - (C == ')');
    if (Depth == 0 && !isInWord(C) && Operator.match(Value.substr(At)))
      return true;
    if (Depth < 0 || (Depth == 0 && isSpace(C)))
      break;
  }
  return false;
}

/// Whether the word that follows Before is in a comment, or is only the name of
/// what is built.
static bool isIdle(StringRef Before) {
  const StringRef Line = lastLine(Before).ltrim();
  if (Line.starts_with("# ") && !Line.contains("define"))
    return true;
  if (Line.ends_with(" -o "))
    return true;
  const StringRef Command = Line.take_while(isInWord);
  return Line.drop_front(Command.size()).trim() == "(" &&
         (Command.starts_with("target_") ||
          is_contained({"add_executable", "add_library", "project"}, Command));
}

/// Whether the word at At stands where only a number or a type can.
static bool showsNoKernel(ArrayRef<Token> Tokens, size_t At) {
  auto Near = [&](size_t Other) {
    return Other < Tokens.size() ? Tokens[Other].Text : "";
  };
  auto IsArithmetic = [](StringRef Text) {
    return is_contained({"*", "/", "%", "-", "["}, Text);
  };
  const bool IsFollowed = At + 1 < Tokens.size() && !Tokens[At + 1].StartsLine;
  return Near(At - 1) == "<<<" || Near(At + 1) == ">>>" ||
         Near(At - 1) == "[" || (IsFollowed && IsArithmetic(Near(At + 1))) ||
         (Near(At - 1) == "define"
              ? IsFollowed && Tokens[At + 1].Is == Token::Number
              : Near(At - 1) == "=" && Near(At + 1) == ";" &&
                    is_contained({"int", "unsigned", "size_t", "float"},
                                 Near(At - 3)));
}

/// In a script's text for a source, a launch whose kernel is to be filled in,
/// as in `$k<<<1, 1>>>`; else empty.
static StringRef findOpenLaunch(StringRef Script) {
  for (size_t At = 0; (At = Script.find("<<<", At)) != Script.npos; At += 3) {
    const StringRef Before =
        Script.take_front(At).take_back(MaxLine).rtrim(' ');
    const StringRef Kernel =
        Before.substr(Before.find_last_of(" \t\n;") + 1).split('<').first;
    // The shell has these signs too, but does not close them.
    if (Kernel.find_first_of("$%@}") != Kernel.npos &&
        Script.substr(At, MaxLine).contains(">>>"))
      return Kernel;
  }
  return {};
}

FlagUses::FlagUses(Repository &Files, StringRef Root)
    : Files(Files), Root(Root) {
  for (const std::string &File : Files.includedBy(AllScripts))
    if (!isCode(File))
      Scripts.push_back(File);
}

void FlagUses::readAll() {
  if (std::exchange(IsRead, true))
    return;
  for (const std::string &File : Files.containing(""))
    if (kindOf(File) == FileKind::Source)
      Projects.insert_range(foldersAbove(File, Root));
  for (const std::string &Script : Scripts)
    readScript(Script);
  for (const std::string &Header : Files.includedBy(CommandLine))
    readForcedHeader(Header);
}

void FlagUses::readScript(StringRef Script) {
  const StringRef Text = Files.textOf(Script);
  auto PlaceOf = [&](StringRef Macro) {
    return Files.placeOf(
        Script, {Token::Word, Macro, unsigned(Macro.begin() - Text.begin())});
  };
  if (Text.contains("UNITY_BUILD") || Text.contains("unity=on"))
    Uniters.push_back(Script);
  // A compilation database has the same flags for each file.
  StringSet<> Seen;
  auto Define = [&](StringRef Macro, StringRef Value, bool IsOpen) {
    if (Macro.empty() || isDigit(Macro.front()) ||
        !Seen.insert((Macro + "=" + Value).str()).second)
      return;
    const Definition Made{Macro.str(), PlaceOf(Macro)};
    for (const std::string &Word : identifiersIn(Value))
      Spellers[Word].push_back(Made);
    if (IsOpen || !isWrittenOut(Value))
      Open.push_back(Made);
    if (isLoose(Value))
      Loose[Macro].push_back(Made.Where);
  };

  // Where a script lists definitions, or adds the -D itself, they need none.
  const bool Lists = Text.contains_insensitive("defin") ||
                     Text.contains("-D,") || Text.contains("-D$") ||
                     Text.contains("-D%") || Text.contains("-D{") ||
                     Text.contains("-D\"") || Text.contains("-D'");
  for (size_t At = 0; (At = Text.find('=', At)) != Text.npos; ++At) {
    StringRef Before = Text.take_front(At);
    const StringRef Line = lastLine(Before.take_back(MaxLine));
    if (Line.ends_with(")") && Line.contains('('))
      Before = Before.rsplit('(').first;
    StringRef Macro = flagAtEnd(Before);
    if (!Macro.empty() && !Line.contains("cmake ") && !Line.contains("meson "))
      Macros[Macro].push_back(PlaceOf(Macro));
    if (const StringRef Word = lastWord(Before);
        Macro.empty() && Lists &&
        (Word.upper() == Word || Line.contains_insensitive("defin")))
      Macro = Word;
    if (Macro.empty())
      continue;
    const StringRef Lead = Line.substr(Line.find_last_of(" \t") + 1);
    const StringRef Rest = restOfLine(Text.take_front(At + MaxLine), At + 1);
    // As in "-DKERNEL=" + name.
    const bool IsQuoted = (Lead.count('"') + Lead.count('\'')) % 2;
    Define(Macro, valueIn(Rest, IsQuoted),
           IsQuoted && Rest.find_first_of("\"'") == 0);
  }

  // As in ("KERNEL", "fill") and {"KERNEL": name}.
  for (size_t At = 1; Lists && (At = Text.find_first_of(",:", At)) != Text.npos;
       ++At) {
    const StringRef Macro = lastWord(Text.take_front(At - 1));
    if (!StringRef("\"'").contains(Text[At - 1]) ||
        Text.take_front(At - 1 - Macro.size()).take_back() !=
            Text.substr(At - 1, 1) ||
        Macro.upper() != Macro)
      continue;
    const StringRef Value = Text.substr(At + 1).ltrim().take_until(
        [](char C) { return C == ',' || C == '\n'; });
    Define(Macro, Value, !Value.empty() && isAlpha(Value.front()));
  }

  // As in the template of a header.
  for (StringRef Directive : {"#define ", "#cmakedefine "})
    for (size_t At = 0; (At = Text.find(Directive, At)) != Text.npos;) {
      const StringRef Line = restOfLine(Text, At += Directive.size()).trim();
      const StringRef Macro = Line.take_while(isInWord);
      if (Macro != Line)
        Define(Macro, Line.drop_front(Macro.size()), false);
    }
}

/// Such a header comes before all code, which only its macros can name.
void FlagUses::readForcedHeader(StringRef Header) {
  const ArrayRef<Token> Tokens = Files.tokensOf(Header);
  for (size_t At = 2; At < Tokens.size(); ++At) {
    if (Tokens[At - 2] != "#" || Tokens[At - 1] != "define")
      continue;
    Macros[Tokens[At].Text].push_back(Files.placeOf(Header, Tokens[At]));
    for (const Token &T :
         Tokens.drop_front(At + 1).take_until(std::mem_fn(&Token::StartsLine)))
      if (T.Is == Token::Word)
        Spellers[T.Text].push_back(
            {Tokens[At].Text.str(), Files.placeOf(Header, T)});
  }
}

/// A folder with no source, such as scripts/, belongs to the one around it.
bool FlagUses::areOfOneProject(StringRef One, StringRef Other) const {
  auto ProjectOf = [&](StringRef File) -> StringRef {
    for (StringRef Folder : foldersAbove(File, Root))
      if (Projects.contains(Folder))
        return Folder;
    return Root;
  };
  return isWithin(One, ProjectOf(Other)) || isWithin(Other, ProjectOf(One));
}

const std::vector<StringRef> &FlagUses::offering(StringRef Word) {
  auto [It, IsNew] = Offers.try_emplace(Word);
  if (!IsNew)
    return It->second;
  for (const std::string &Script : Scripts) {
    const StringRef Text = Files.textOf(Script);
    for (size_t At = 0; (At = Text.find(Word, At)) != Text.npos; ++At)
      if (lastWord(Text.take_front(At)).empty() &&
          Text.substr(At).take_while(isInWord) == Word &&
          !isIdle(Text.take_front(At))) {
        It->second.push_back(Script);
        break;
      }
  }
  return It->second;
}

Span FlagUses::find(StringRef Name, function_ref<bool(StringRef)> IsUsed) {
  readAll();
  SmallSetVector<StringRef, 8> Words;
  Words.insert(Name);
  auto Passes = [&](const Definition &Each) {
    return Words.insert(Each.Macro) && IsUsed(Each.Macro);
  };
  // Of two definitions, the one beside the word explains more.
  for (const bool IsBeside : {true, false})
    for (StringRef Script : offering(Name))
      for (const Definition &Each : Open)
        if ((IsBeside ? Script == Each.Where.File
                      : areOfOneProject(Script, Each.Where.File)) &&
            Passes(Each))
          return Each.Where;
  // Each macro that spells a word is one more word.
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (size_t At = 0; At < Words.size(); ++At)
    if (const auto Found = Spellers.find(Words[At]); Found != Spellers.end())
      for (const Definition &Each : Found->second)
        if (Passes(Each))
          return Each.Where;
  return {};
}

Span FlagUses::findKernel(StringRef Name) {
  // A forced header is among the code that sees the kernel.
  if (offering(Name).empty())
    return {};
  readAll();
  for (const std::string &Script : Scripts) {
    const StringRef Text = Files.textOf(Script), Kernel = findOpenLaunch(Text);
    if (!Kernel.empty() && any_of(offering(Name), [&](StringRef Other) {
          return areOfOneProject(Script, Other);
        }))
      return Files.placeOf(Script, {Token::Word, Kernel,
                                    unsigned(Kernel.begin() - Text.begin())});
  }
  return find(Name, [&](StringRef Macro) {
    bool IsUsed = false, IsNumber = false, IsLaunched = false;
    for (const std::string &File : Files.mentioning(Macro)) {
      if (kindOf(File) == FileKind::Other)
        continue;
      const ArrayRef<Token> Tokens = Files.tokensOf(File);
      for (auto [At, T] : enumerate(Tokens))
        if (T == Macro) {
          IsUsed |= At == 0 || !is_contained({"ifdef", "ifndef", "if"},
                                             Tokens[At - 1].Text);
          IsNumber |= showsNoKernel(Tokens, At);
          IsLaunched |= At + 1 < Tokens.size() && Tokens[At + 1] == "<<<";
        }
    }
    return IsLaunched || (IsUsed && !IsNumber);
  });
}

bool FlagUses::mayBeUnited(StringRef One, StringRef Other) const {
  return any_of(Uniters, [&](StringRef Script) {
    return areOfOneProject(One, Script) && areOfOneProject(Other, Script);
  });
}

bool FlagUses::reaches(StringRef File, StringRef Name) {
  readAll();
  const std::set<std::string> Parts = Files.includedBy(File);
  // No parse shows the template of a header, or the rest of a unity build.
  for (const std::string &Other : Files.mentioning(Name))
    if (isCode(Other) ? Other != File && mayBeUnited(File, Other)
                      : Parts.count(Other))
      return true;
  return bool(find(Name, [&](StringRef Macro) {
    auto Uses = [&](StringRef Part) {
      return Files.textOf(Part).contains(Macro) &&
             is_contained(Files.tokensOf(Part), Macro);
    };
    return Uses(File) || any_of(Parts, Uses);
  }));
}

Span FlagUses::findLooseValue(StringRef File, StringRef Macro) {
  readAll();
  for (const Span &Where : Loose.lookup(Macro))
    if (areOfOneProject(File, Where.File))
      return Where;
  return {};
}

Span FlagUses::findMacro(StringRef File, StringRef Word) {
  readAll();
  for (const Span &Where : Macros.lookup(Word))
    if (isCode(Where.File) || areOfOneProject(File, Where.File))
      return Where;
  return {};
}

} // namespace launchfix
