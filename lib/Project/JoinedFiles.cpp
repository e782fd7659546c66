#include "Project/JoinedFiles.h"
#include "Project/FileKind.h"
#include "Project/Scripts.h"
#include "Source/Directives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"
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
    copy_if(Lines, std::back_inserter(Copies), copiesFile);
    NamesLanguage = Text.contains(" -x c");
  }

  std::vector<StringRef> joinedNames() {
    for (auto [At, Line] : enumerate(Lines)) {
      if (Writes && mayUseFile(Line))
        addFilesOpened(Line);
      addTextRead(At);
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

  static bool copiesFile(StringRef Line) {
    return any_of(split(Line, ' '), [](StringRef Word) {
      return is_contained({"cp", "mv", "copy", "move"},
                          sys::path::filename(Word.trim("\t@-$(){}")).lower());
    });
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

  /// Notes what a line copies into a source, or what a string includes.
  void addTextRead(size_t Index) {
    const StringRef Line = Lines[Index];
    if (const size_t At = Line.find("#include");
        At != Line.npos && (At > 0 || Writes))
      addInput(Line.substr(At).split("\\n").first.split(" >").first, Index);
    if (Line.contains('|') && Line.contains(" -x"))
      addInput(Line.rsplit('|').first, Index);
    // Windows joins with `copy a.cu+b.cu all.cu`.
    if (Line.contains('+') &&
        Line.ltrim(" \t@").starts_with_insensitive("copy "))
      for (StringRef Part : split(Line, '+'))
        addInput(Part, Index);
    if (!Line.contains('>') && !Line.contains("tee ") &&
        !Line.contains("OUTPUT_FILE"))
      return;

    static const Regex Output(
        "([^-=2>]>>?|[| ]tee( -a)? |OUTPUT_FILE ) *([^ \t;|&>]*)");
    SmallVector<StringRef> Found;
    for (StringRef Rest = Line; Output.match(Rest, &Found);
         Rest = Rest.substr(Found[0].end() - Rest.begin()))
      addRedirected(Index, Line.take_front(Found[0].begin() - Line.begin() + 1),
                    Found[3].trim("\"'\r"));
  }

  /// Any command counts if it writes to a source. Where the name of its target
  /// leaves that open, only one that passes text on does.
  void addRedirected(size_t Index, StringRef Command, StringRef Target) {
    static const Regex Filter("(^|[^_[:alnum:]])(cat|type|sed|awk|head|tail|m4|"
                              "e?grep|perl|tr)[)}]? ",
                              Regex::IgnoreCase);
    if (Target.empty() || Target.starts_with("/dev/"))
      return;
    const StringRef Path =
        Target == "$@" ? ruleOf(Index).split(':').first : Target;
    const bool IsCode = !codeNamesIn(Path).empty();
    const bool IsMoved = !copiesOf(Target).empty();
    if (!IsCode && !IsMoved && !(Target.starts_with("$") && mayBeCode(Path)) &&
        !NamesLanguage)
      return;
    auto Add = [&](StringRef Each) {
      if (SmallVector<StringRef> Found; IsCode)
        addInput(Each, Index);
      else if (Filter.match(Each, &Found))
        addInput(Each.substr(Found[2].end() - Each.begin()), Index);
    };
    Add(Command);
    for_each(groupEndedBy(Index), Add);
    // What is appended to may have begun as a copy.
    if (IsCode && Lines[Index].contains(">>"))
      for (StringRef Copy : copiesOf(Target))
        addInput(Copy, Index);
  }

  /// The lines that copy or move a file, to or from Path.
  std::vector<StringRef> copiesOf(StringRef Path) const {
    std::vector<StringRef> Found;
    if (Path != "$@")
      copy_if(Copies, std::back_inserter(Found),
              [&](StringRef Line) { return Line.contains(Path); });
    return Found;
  }

  /// The commands whose output is that of a line such as `done > all.cu`.
  ArrayRef<StringRef> groupEndedBy(size_t End) const {
    static const Regex Closes("^[ \t]*(done|fi|esac|[})])[ >|]"),
        Opens("^[ \t]*((for|while|until|if|case) |[({])");
    if (!Closes.match(Lines[End]))
      return {};
    auto Indent = [&](size_t At) { return Lines[At].find_first_not_of(" \t"); };
    size_t Begin = End;
    while (Begin > 0 &&
           (!Opens.match(Lines[Begin]) || Indent(Begin) > Indent(End)))
      --Begin;
    return ArrayRef(Lines).slice(Begin, End - Begin);
  }

  void addInput(StringRef Read, size_t Index) {
    Inputs.insert(Read);
    if (!Read.contains("$^") && !Read.contains("$<") && !Read.contains("$+"))
      return;
    // Several rules may give one target its prerequisites.
    const StringRef Target = ruleOf(Index).split(':').first.trim();
    for (StringRef Line : Lines)
      if (isRule(Line) && Line.split(':').first.contains(Target))
        Inputs.insert(Line.split(':').second);
  }

  static bool isRule(StringRef Line) {
    return !Line.starts_with("\t") && Line.contains(':');
  }

  /// The head of the Makefile's rule that a line is in.
  StringRef ruleOf(size_t At) const {
    while (At > 0 && !isRule(Lines[At]))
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
  std::vector<StringRef> Lines, Copies;
  /// Whether it may compile a file of any name, with `-x`.
  bool NamesLanguage = false;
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
