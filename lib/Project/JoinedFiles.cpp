#include "Project/JoinedFiles.h"
#include "Project/FileKind.h"
#include "Project/Scripts.h"
#include "Source/Directives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"
#include <utility>

using namespace llvm;

namespace launchfix {

static std::vector<StringRef> codeNamesIn(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t\r\n\"',;:=()<>[]{}|&\\");
  std::vector<StringRef> Names;
  copy_if(Words, std::back_inserter(Names), isCode);
  return Names;
}

namespace {

class Script {
public:
  explicit Script(StringRef Text) : Text(Text) {
    for (size_t At = 0; At < Text.size(); At += Lines.back().size() + 1)
      Lines.push_back(restOfLine(Text, At));
    erase_if(Lines, [](StringRef Line) {
      return Line.ltrim().starts_with("#") && !Line.starts_with("#include");
    });
    Writes = any_of(Lines, writesCode);
  }

  std::vector<StringRef> joinedNames() {
    for (auto [At, Line] : enumerate(Lines)) {
      if (Writes && mayUseFile(Line))
        addFilesOpened(Line);
      if (StringRef Read = textRead(At); !Read.empty()) {
        Inputs.insert(Read);
        if (Read.contains("$^") || Read.contains("$<") || Read.contains("$+"))
          Inputs.insert(ruleOf(At).split(':').second);
      }
    }
    if (Inputs.empty())
      return {};
    StringMap<std::vector<StringRef>> Values = values();
    std::vector<StringRef> Names;
    for (size_t At = 0; At < Inputs.size(); ++At) {
      append_range(Names, codeNamesIn(Inputs[At]));
      for (const std::string &Word : identifiersIn(Inputs[At]))
        Inputs.insert_range(std::exchange(Values[Word], {}));
    }
    return Names;
  }

private:
  static constexpr unsigned MaxDepth = 8;

  /// It spares most lines a regular expression.
  static bool mayUseFile(StringRef Line) {
    return Line.contains_insensitive("file") || Line.contains("open") ||
           Line.contains("_text") || Line.contains("_bytes");
  }

  /// A target that is not written out may be a source.
  static bool writesCode(StringRef Line) {
    static const Regex Call(
        R"re(file *\( *(WRITE|APPEND|GENERATE|CONFIGURE)|write_(text|bytes)|)re"
        R"re(open *\(.*["'][wa][bt]?["'])re",
        Regex::IgnoreCase);
    return mayUseFile(Line) && Call.match(Line) &&
           (!codeNamesIn(Line).empty() || !isWrittenOut(Line) ||
            Line.count('"') + Line.count('\'') <= 2);
  }

  void addFilesOpened(StringRef Line) {
    static const Regex Call(
        R"re((file *\( *(READ|STRINGS)|open *\()[^)]*|.*read_(text|bytes))re",
        Regex::IgnoreCase);
    for (SmallVector<StringRef> Found; Call.match(Line, &Found);
         Line = Line.substr(Found.front().end() - Line.begin()))
      if (!writesCode(Found.front()))
        Inputs.insert(Found.front());
  }

  /// Whether a path may end as a source's does. Its last variable is traced.
  bool mayBeCode(StringRef Path, unsigned Depth = 0) {
    Path = Path.trim(" \t\r\"");
    static const Regex LastVariable(R"(\$[({]([_[:alnum:]]+)[)}]$)");
    SmallVector<StringRef> Found;
    if (!LastVariable.match(Path, &Found))
      return !codeNamesIn(Path).empty() || !Path.contains('.') ||
             Path.rsplit('.').second.find_first_of("$%)}") != Path.npos;
    const std::vector<StringRef> Given = values().lookup(Found[1]);
    return Given.empty() || Depth == MaxDepth ||
           any_of(Given,
                  [&](StringRef Value) { return mayBeCode(Value, Depth + 1); });
  }

  /// The part of a line that names what a command copies, or what a string
  /// includes; empty if there is none.
  StringRef textRead(size_t Index) {
    const StringRef Line = Lines[Index];
    static const Regex Filter(
        "(^|[^-./_[:alnum:]])(cat|type|sed|awk|head|tail|m4) ");
    if (const size_t At = Line.find("#include");
        At != Line.npos && (At > 0 || Writes))
      return Line.substr(At).split("\\n").first.split(" >").first;

    auto [Command, Target] = Line.rsplit('>');
    SmallVector<StringRef> Found;
    if (!Filter.match(Command, &Found))
      return {};
    const bool MakesCode =
        Target.empty()          ? Line.contains('|') && Line.contains(" -x")
        : Target.trim() == "$@" ? mayBeCode(ruleOf(Index).split(':').first)
                                : !codeNamesIn(Target).empty() ||
                                      Target.ltrim(" \"").starts_with("$");
    return MakesCode ? Command.substr(Found[2].end() - Command.begin())
                     : StringRef();
  }

  /// The head of the Makefile's rule that a line is in.
  StringRef ruleOf(size_t At) const {
    while (At > 0 && Lines[At].starts_with("\t"))
      --At;
    return Lines[At];
  }

  /// A variable may hold all that follows any place where it is set.
  const StringMap<std::vector<StringRef>> &values() {
    if (!AllValues.empty())
      return AllValues;
    static const Regex Sets(
        "([_[:alnum:]]+)( *[:+?]?=| in )|"
        "(set *\\(|foreach *\\(|APPEND |GLOB[_A-Z]* ) *([_[:alnum:]]+)",
        Regex::IgnoreCase);
    for (StringRef Line : Lines)
      if (SmallVector<StringRef> Found; Sets.match(Line, &Found))
        AllValues[Found[1].empty() ? Found[4] : Found[1]].push_back(
            valueFrom(Found.front().end(), Line));
    return AllValues;
  }

  /// A list goes on until its bracket is closed.
  StringRef valueFrom(const char *Begin, StringRef Line) const {
    const StringRef Rest(Begin, Text.end() - Begin);
    const size_t Own = Line.end() - Begin;
    const bool IsOpen =
        Line.count('(') > Line.count(')') || Line.count('[') > Line.count(']');
    return Rest.take_front(IsOpen ? Rest.find_first_of(")]", Own) : Own);
  }

  StringRef Text;
  std::vector<StringRef> Lines;
  /// Whether it has a call that may write a source.
  bool Writes = false;
  SetVector<StringRef> Inputs;
  StringMap<std::vector<StringRef>> AllValues;
};

} // namespace

std::vector<StringRef> joinedNames(StringRef Text) {
  return codeNamesIn(Text).empty() ? std::vector<StringRef>()
                                   : Script(Text).joinedNames();
}

} // namespace launchfix
