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
  SplitString(Text, Words, " \t\r\n\"',;:=()<>[]{}|&`\\");
  std::vector<StringRef> Names;
  copy_if(Words, std::back_inserter(Names), isCode);
  return Names;
}

namespace {

class Script {
public:
  Script(StringRef Text, function_ref<bool(StringRef)> IsKept)
      : Text(Text), IsKept(IsKept) {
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
      if (mayUseFile(Line))
        addFilesOpened(Line);
      addTextCaptured(At);
      addTextRead(At);
      addSourcesBesideNewOne(At);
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
        R"re((file *\( *(READ|STRINGS)|(open|read_?file(sync)?) *\()[^)]*|)re"
        R"re(.*read_(text|bytes))re",
        Regex::IgnoreCase);
    for (SmallVector<StringRef> Found; Call.match(Line, &Found);
         Line = Line.substr(Found.front().end() - Line.begin()))
      if (!writesCode(Found.front()))
        Inputs.insert(Found.front());
  }

  /// The operands of the first command that passes text on; else empty.
  static StringRef filtered(StringRef Command) {
    static const Regex Filter("(^|[^_[:alnum:]])(cat|type|sed|awk|head|tail|m4|"
                              "e?grep|perl|tr)[)}]? ",
                              Regex::IgnoreCase);
    SmallVector<StringRef> Found;
    return Filter.match(Command, &Found)
               ? Command.substr(Found[2].end() - Command.begin())
               : StringRef();
  }

  /// As in `SIZE := $(shell grep 'define SIZE' a.cu)`.
  void addTextCaptured(size_t Index) {
    const StringRef Line = Lines[Index];
    const size_t At =
        std::min({Line.find("$("), Line.find('`'), Line.find("!=")});
    if (At != Line.npos && Line.take_front(At + 2).contains('='))
      addInput(filtered(Line.substr(At)), Index);
  }

  /// Whether Command names a source that only the build can have made, itself
  /// or through a variable that holds nothing else.
  bool namesNewSource(StringRef Command) {
    auto IsNew = [&](StringRef Path) {
      const StringRef Name = sys::path::filename(Path);
      // Shorter endings are also those of members, as in `self.c`.
      return is_contained({".cu", ".cuh", ".cpp", ".cxx", ".hpp"},
                          sys::path::extension(Name)) &&
             !Name.starts_with(".") &&
             Name.find_first_of("*?%$@") == Name.npos && !IsKept(Name);
    };
    if (any_of(codeNamesIn(Command), IsNew))
      return true;
    for (StringRef Use : drop_begin(split(Command, '$'))) {
      const auto Given = values().find(Use.ltrim("({").take_while(
          [](char C) { return isAlnum(C) || C == '_'; }));
      if (Given != values().end())
        for (StringRef Value : Given->second)
          if (const auto Names = codeNamesIn(Value);
              Names.size() == 1 && IsNew(Names.front()))
            return true;
    }
    return false;
  }

  /// Whether Command is known to write none of the sources that it names.
  static bool onlyLists(StringRef Command) {
    static const Regex Compiles(
        R"re((^|[^_[:alnum:]])(nvcc|hipcc|g?cc|cxx|[gc]\+\+|clang(\+\+)?|rm|echo|)re"
        R"re(set|list|(cuda_)?add_(executable|library)|target_sources|)re"
        R"re([[:alnum:]]*Extension)[^-_./[:alnum:]])re",
        Regex::IgnoreCase),
        IsEntry(
            R"re(^[[:blank:]]*(["'[]|[^[:blank:](]+\.[ch][a-z]*([[:blank:]),]|$)))re"),
        Assigns("^[^(=]*="), Calls(R"([_[:alnum:]]\(|shell )");
    return Compiles.match(Command) || IsEntry.match(Command) ||
           (!Command.contains('|') && !Command.contains(" -") &&
            Assigns.match(Command) && !Calls.match(Command));
  }

  /// Whatever the tool and its options, a command that names a new source may
  /// make it from the others that it names.
  void addSourcesBesideNewOne(size_t Index) {
    static const Regex Output(" (-o|--?out[-a-z]*)[ =]*([^ \t;|&]+)");
    const StringRef Line = Lines[Index];
    if (!Line.contains('.') && !Line.contains('$'))
      return;
    if (SmallVector<StringRef> Found;
        Line.contains(" -") && Output.match(Line, &Found) &&
        !codeNamesIn(Found[2] == "$@" ? ruleOf(Index).split(':').first
                                      : Found[2])
             .empty())
      return addInput(Line, Index);
    if (!namesNewSource(Line))
      return;
    // A rule makes only its targets, with the recipe below it.
    if (const auto [Targets, Rest] = Line.split(':');
        isRule(Line) && !Targets.starts_with(" ") && !Rest.starts_with("=")) {
      if (namesNewSource(Targets)) {
        Inputs.insert(Rest);
        for (size_t At = Index + 1;
             At < Lines.size() && Lines[At].starts_with("\t"); ++At)
          addInput(Lines[At], At);
      }
      return;
    }
    for (StringRef Chain : split(Line, ';'))
      for (StringRef Command : split(Chain, "&&"))
        if (namesNewSource(Command) && !onlyLists(Command))
          addInput(valueFrom(Line.begin(), Line), Index);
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
      addInput(IsCode ? Each : filtered(Each), Index);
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
  function_ref<bool(StringRef)> IsKept;
  std::vector<StringRef> Lines, Copies;
  /// Whether it may compile a file of any name, with `-x`.
  bool NamesLanguage = false;
  /// Whether it has a call that may write a source.
  bool Writes = false;
  SetVector<StringRef> Inputs;
  StringMap<std::vector<StringRef>> AllValues;
};

} // namespace

std::vector<StringRef> joinedNames(StringRef Text,
                                   function_ref<bool(StringRef)> IsKept) {
  return codeNamesIn(Text).empty() ? std::vector<StringRef>()
                                   : Script(Text, IsKept).joinedNames();
}

} // namespace launchfix
