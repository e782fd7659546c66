#include "Project/Scripts.h"
#include "Project/FileKind.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchfix {

/// A larger file is taken for data, unless its name is a known one.
static constexpr uint64_t MaxListBytes = 1 << 20;

bool holdsFlags(StringRef File, SourceFiles &Sources) {
  const StringRef Name = sys::path::filename(File);
  if (Name == "CMakeLists.txt" || Name == "compile_commands.json" ||
      Name.ends_with("Presets.json"))
    return true;
  const bool IsJson = Name.ends_with(".json");
  if (!IsJson && !Name.ends_with(".txt"))
    return false;
  const auto Status = Sources.fileSystem().status(File);
  if (!Status || Status->getSize() > MaxListBytes)
    return false;
  const StringRef Text = Sources.text(File);
  return IsJson ? Text.contains("-D") || Text.contains("-include") ||
                      Text.contains_insensitive("defines")
                : Text.ltrim().starts_with("-");
}

StringRef restOfLine(StringRef Script, size_t Offset) {
  size_t End = Script.find('\n', Offset);
  while (End != Script.npos &&
         Script.take_front(End).rtrim('\r').ends_with("\\"))
    End = Script.find('\n', End + 1);
  return Script.slice(Offset, End);
}

static void addHeadersIn(StringRef Text, std::vector<StringRef> &Names) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t\r\n\"',;:=()<>[]{}/\\");
  copy_if(Words, std::back_inserter(Names),
          [](StringRef Word) { return kindOf(Word) == FileKind::Header; });
}

std::vector<StringRef> forcedNames(StringRef Script) {
  std::vector<StringRef> Names;
  bool MayForceAny = false;
  for (StringRef Flag : {"-include", "-imacros", "/FI", "precompile_headers",
                         "<ForcedIncludeFiles", "_pch"})
    for (size_t At = 0; (At = Script.find(Flag, At)) != Script.npos;) {
      const StringRef Before = Script.take_front(At).rtrim(' ');
      const StringRef Rest = Script.substr(At += Flag.size());
      if (Flag != "/FI" && Rest.find_first_of(" \t\r\n\"',;=:(>") != 0)
        continue;
      const StringRef Start = Rest.ltrim(" \t\r\n\"',;=:>\\");
      const bool IsList = Start.starts_with("(");
      const StringRef Operand =
          IsList ? Start.split(')').first : Start.take_until([](char C) {
            return isSpace(C) || StringRef("\"',;<").contains(C);
          });
      const StringRef Name =
          Operand.substr(Operand.find_last_of("/\\") + 1).rtrim(")]>");
      // At the start of a line, it is make's own `-include`.
      const bool IsFlag = !Before.empty() && (!Before.ends_with("\n") ||
                                              Before.rtrim().ends_with("\\"));
      if (IsList)
        addHeadersIn(Operand, Names);
      else if (isCode(Name))
        Names.push_back(Name);
      MayForceAny |= IsFlag && !isWrittenOut(IsList ? Operand : Name);
    }
  if (MayForceAny)
    addHeadersIn(Script, Names);
  return Names;
}

} // namespace launchfix
