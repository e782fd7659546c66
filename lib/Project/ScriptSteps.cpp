#include "Project/ScriptSteps.h"
#include "Project/ScriptCommands.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace launchfix {

using Words = std::vector<std::string>;

bool isCMake(StringRef Script) {
  return path::filename(Script) == "CMakeLists.txt" ||
         Script.ends_with(".cmake");
}

std::string spelledPath(StringRef Word, StringRef Folder) {
  SmallString<128> Path(joinPath(Folder, Word));
  path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

/// With each variable as `${NAME}`.
static std::string withBraces(StringRef Line) {
  std::string Text;
  while (Line.contains('$')) {
    const auto [Before, After] = Line.split('$');
    const StringRef Start = After.ltrim('$');
    const bool IsOpen = Start.starts_with("(");
    StringRef Name = Start.substr(IsOpen).take_while(
        [](char C) { return isAlnum(C) || C == '_'; });
    if (!IsOpen && Start.find_first_of("@<^") == 0)
      Name = Start.take_front();
    Line = Start.substr(IsOpen + Name.size());
    Text += Before;
    if (!Name.empty() && (!IsOpen || Line.consume_front(")")))
      Text += ("${" + Name + "}").str();
    else
      Text += ("$" + Start.take_front(IsOpen + Name.size())).str();
  }
  return Text + Line.str();
}

/// A call goes on until its bracket is closed.
static Words statementsOf(StringRef Text, bool HasCalls) {
  Words All;
  int Depth = 0;
  for (StringRef Line : linesOf(Text)) {
    if (Depth <= 0 || !HasCalls) {
      All.emplace_back();
      Depth = 0;
    }
    All.back() += withBraces(Line) + " ";
    Depth += int(Line.count('(')) - int(Line.count(')'));
  }
  return All;
}

/// One call of CMake's may hold several commands, and what they depend on.
static std::string withPartsApart(StringRef Call) {
  std::string Text;
  for (StringRef Word : split(Call, ' '))
    Text += is_contained({"COMMAND", "DEPENDS", "MAIN_DEPENDENCY", "COMMENT",
                          "BYPRODUCTS", "WORKING_DIRECTORY"},
                         Word.trim())
                ? ";"
                : Word.str() + " ";
  return Text;
}

static Words wordsOf(StringRef Text) {
  SmallVector<StringRef> All;
  SplitString(Text, All, " \t\r\n\\\"',:=()[]`|");
  // Python joins paths with it.
  erase(All, "/");
  return {All.begin(), All.end()};
}

static void expand(StringRef Word, const StringMap<Words> &Values, Words &Into,
                   unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6, MaxWords = 512;
  for (size_t At = 0;
       Depth < MaxDepth && (At = Word.find("${", At)) != Word.npos; ++At) {
    const auto [Name, Rest] = Word.substr(At + 2).split('}');
    const auto Given = Values.find(Name);
    if (Given == Values.end() || Given->second.empty())
      continue;
    for (const std::string &Value : Given->second)
      if (Into.size() < MaxWords)
        expand((Word.take_front(At) + Value + Rest).str(), Values, Into,
               Depth + 1);
    return;
  }
  Into.push_back(Word.str());
}

/// What a command prints is not known, but a pattern is taken for its files.
static StringMap<Words> valuesIn(ArrayRef<std::string> Statements) {
  static const Regex Sets(
      R"(^[[:blank:]]*(export |for )?([_[:alnum:]]+)( *[:+?]?=| in )([^;]*)|)"
      R"(^[[:blank:]]*(set|foreach|list|file) *\( *(APPEND |GLOB[_A-Z]* )?)"
      R"(([_[:alnum:]]+)(.*))",
      Regex::IgnoreCase);
  StringMap<Words> Values;
  for (const std::string &Each : Statements)
    if (SmallVector<StringRef> Found; Sets.match(Each, &Found)) {
      const StringRef Value = Found[2].empty() ? Found[8] : Found[4];
      if ((!Value.contains("$(") && !Value.contains('`')) ||
          Value.contains('*'))
        append_range(Values[Found[2].empty() ? Found[7] : Found[2]],
                     wordsOf(Value));
    }
  return Values;
}

static bool isCommand(StringRef Text) {
  static const Regex Lists("^[[:blank:]]*((export )?[_[:alnum:]]+ *[:+?]?=|for "
                           "|[^[:blank:](]+:|[\"'[])"),
      Runs(R"([_[:alnum:]]\(|\$\(shell |nvcc )");
  return !Lists.match(Text) || Runs.match(Text);
}

std::vector<ScriptStep> stepsOf(StringRef Script, StringRef Text,
                                StringRef Root) {
  const std::string Own = path::parent_path(Script).str();
  const bool IsMakefile =
      path::filename(Script).contains_insensitive("makefile") ||
      Script.ends_with(".mk");
  const Words Statements =
      statementsOf(Text, isCMake(Script) || Script.ends_with(".py"));
  StringMap<Words> Values = valuesIn(Statements);
  for (StringRef Name :
       {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR", "CURDIR", "PWD"})
    Values[Name] = {Own};
  for (StringRef Name : {"CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR"})
    Values[Name] = {Root.str(), Own};
  for (StringRef Name :
       {"CMAKE_BINARY_DIR", "CMAKE_CURRENT_BINARY_DIR", "PROJECT_BINARY_DIR"})
    Values[Name] = {BinaryFolder.str()};

  std::vector<ScriptStep> Steps;
  std::string Folder = Own;
  for (const StringRef Statement : Statements) {
    if (const auto [Targets, Needs] = Statement.split(':');
        IsMakefile && !Statement.starts_with("\t") && !Needs.empty() &&
        !Needs.starts_with("=")) {
      Values["@"] = wordsOf(Targets);
      Values["<"] = Values["^"] = wordsOf(Needs.split('|').first);
    }
    const std::string Before = Folder;
    const std::string Parted =
        isCMake(Script) ? withPartsApart(Statement) : Statement.str();
    for (StringRef Command : commandsOf(Parted)) {
      ScriptStep &Step = Steps.emplace_back();
      Step.Text = Command.split(" 2>").first;
      Step.Folder = Folder;
      Step.IsCommand =
          isCommand(Step.Text) &&
          (!IsMakefile || Statement.starts_with("\t") ||
           Statement.contains(';') || Statement.contains("$(shell "));
      if (IsMakefile && Statement.starts_with("\t"))
        expand("${@}", Values, Step.Makes);
      for (const std::string &Word : wordsOf(Step.Text)) {
        expand(Word, Values, Step.Words);
        // Python's variables have no sign.
        if (const auto Given = Values.find(Word);
            Script.ends_with(".py") && Step.IsCommand &&
            Given != Values.end() && Given->second.size() == 1)
          Step.Words.push_back(Given->second.front());
      }
      if (Step.Words.size() > 1 &&
          is_contained({"cd", "@cd", "pushd"}, Step.Words[0]))
        Folder = spelledPath(Step.Words[1], Folder);
    }
    if (IsMakefile || Statement.contains("(cd "))
      Folder = Before;
  }
  return Steps;
}

} // namespace launchfix
