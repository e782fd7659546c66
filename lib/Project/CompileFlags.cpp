#include "Project/CompileFlags.h"
#include "Source/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace launchfix {
namespace {

enum class Meaning {
  Include,
  SystemInclude,
  Define,
  Undefine,
  ForcedInclude,
  Standard,
  OptionsFile,
  HostOptions,
  Machine,
  /// Meant for another tool, and its value may look like a flag of ours.
  Dropped,
};

struct Option {
  StringLiteral Name;
  Meaning Means;
  /// The value may follow with no `=` or space.
  bool Joins = false;
};

constexpr Option Options[] = {
    {"-I", Meaning::Include, true},
    {"--include-path", Meaning::Include},
    {"--include-directory", Meaning::Include},
    {"-iquote", Meaning::Include, true},
    {"-isystem", Meaning::SystemInclude, true},
    {"--system-include", Meaning::SystemInclude},
    {"-idirafter", Meaning::SystemInclude, true},
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-include", Meaning::ForcedInclude},
    {"--include", Meaning::ForcedInclude},
    {"--pre-include", Meaning::ForcedInclude},
    {"-imacros", Meaning::ForcedInclude},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"@", Meaning::OptionsFile, true},
    {"-optf", Meaning::OptionsFile},
    {"--options-file", Meaning::OptionsFile},
    {"-Xcompiler", Meaning::HostOptions},
    {"--compiler-options", Meaning::HostOptions},
    {"-Wp,", Meaning::HostOptions, true},
    {"--machine", Meaning::Machine},
    {"-m", Meaning::Machine, true},
    {"-Xclang", Meaning::Dropped},
    {"-Xcudafe", Meaning::Dropped},
    {"-Xlinker", Meaning::Dropped},
    {"--linker-options", Meaning::Dropped},
    {"-Xnvlink", Meaning::Dropped},
    {"-Xptxas", Meaning::Dropped},
    {"--ptxas-options", Meaning::Dropped},
};

/// Of options files within options files, and of -Xcompiler within itself.
constexpr unsigned MaxNesting = 16;

bool isIdentifier(StringRef Name) {
  return !Name.empty() && !isDigit(Name.front()) &&
         all_of(Name, [](char C) { return isAlnum(C) || C == '_'; });
}

/// nvcc's lists: `-DA=1,B`. A comma in brackets or quotes, or after a
/// backslash, belongs to the value.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  int Depth = 0;
  bool Quoted = false;
  for (char C : List) {
    std::string &Item = Items.back();
    Quoted ^= C == '"';
    Depth += StringRef("({<").contains(C) - StringRef(")}>").contains(C);
    if (C != ',' || Quoted || Depth > 0)
      Item += C;
    else if (StringRef(Item).ends_with("\\"))
      Item.back() = C;
    else
      Items.emplace_back();
  }
  return Items;
}

/// What a command gets for its spaces when it is copied from a web page.
constexpr StringRef NoBreakSpace = "\u00A0";

/// Cuts Argument at each no-break space that is not in a string.
void splitAtNoBreakSpaces(StringRef Argument, std::vector<std::string> &Words) {
  std::string Word;
  for (StringRef Piece : split(Argument, NoBreakSpace)) {
    Word += Piece;
    if (StringRef(Word).count('"') % 2)
      Word += NoBreakSpace;
    else if (!Word.empty())
      Words.push_back(std::exchange(Word, ""));
  }
  if (!Word.empty())
    Words.push_back(Word);
}

struct Reader {
  FileSystem &FS;
  CompileFlags &Flags;
  StringRef Folder;
  StringSet<> OptionsFiles;
  unsigned Nesting = 0;
  bool IsForHostCompiler = false;

  bool namesFile(StringRef Argument) const {
    return FS.exists(joinPath(Folder, Argument)) ||
           any_of(Options, [&](const Option &Known) {
             StringRef Value = Argument;
             return Value.consume_front(Known.Name) &&
                    FS.exists(joinPath(Folder, Value.ltrim('=')));
           });
  }

  void read(ArrayRef<std::string> Given) {
    std::vector<std::string> Words;
    for (const std::string &Argument : Given)
      if (StringRef(Argument).contains(NoBreakSpace) && !namesFile(Argument))
        splitAtNoBreakSpaces(Argument, Words);
      else
        Words.push_back(Argument);
    ArrayRef<std::string> Arguments = Words;
    if (++Nesting <= MaxNesting)
      while (!Arguments.empty())
        readOne(Arguments);
    --Nesting;
  }

  void readOne(ArrayRef<std::string> &Arguments) {
    StringRef Argument = Arguments.consume_front();
    if (Argument.starts_with("-f"))
      return readDialect(Argument);
    for (const Option &Known : Options) {
      StringRef Value = Argument;
      if (!Value.consume_front(Known.Name))
        continue;
      if (Value.empty() && !Arguments.empty())
        Value = Arguments.consume_front();
      else if (!Value.consume_front("=") && !Known.Joins)
        continue;
      for (const std::string &Item : items(Known.Means, Value))
        if (!Item.empty())
          apply(Known.Means, Item);
      return;
    }
  }

  std::vector<std::string> items(Meaning Means, StringRef Value) const {
    bool IsMacro = Means == Meaning::Define || Means == Meaning::Undefine;
    std::vector<std::string> Items = splitList(Value);
    if (Means == Meaning::HostOptions)
      return {join(Items, " ")};
    // Other compilers take `-DSIZES=1,2` and `-Ia,b` whole.
    bool IsList =
        IsMacro ? all_of(Items,
                         [](const std::string &Item) {
                           return isIdentifier(MacroFlag{Item}.name());
                         })
                : Items.size() == 1 || !FS.exists(joinPath(Folder, Value));
    return IsList ? Items : std::vector{Value.str()};
  }

  void apply(Meaning Means, const std::string &Value) {
    std::string Path = joinPath(Folder, Value);
    switch (Means) {
    case Meaning::Include:
      return Flags.IncludeFolders.push_back(realPath(FS, Path));
    case Meaning::SystemInclude:
      return Flags.SystemFolders.push_back(realPath(FS, Path));
    case Meaning::Define:
    case Meaning::Undefine:
      if (MacroFlag Macro{Value, Means == Meaning::Undefine, IsForHostCompiler};
          isIdentifier(Macro.name()))
        Flags.Macros.push_back(Macro);
      return;
    case Meaning::ForcedInclude:
      // One that is not in Folder is looked for like any header.
      return Flags.ForcedIncludes.push_back(FS.exists(Path) ? Path : Value);
    case Meaning::Standard:
      return readStandard(StringRef(Value).split("++").second);
    case Meaning::OptionsFile:
      return readOptionsFile(realPath(FS, Path));
    case Meaning::HostOptions: {
      SaveAndRestore Inside(IsForHostCompiler, true);
      return read(splitCommand(Value));
    }
    case Meaning::Machine:
      return readMachine(Value);
    case Meaning::Dropped:
      return;
    }
  }

  void note(StringRef Subject, bool IsUnfollowed, const Twine &Flag) {
    if (IsUnfollowed)
      Flags.Unfollowed[Subject.str()] = Flag.str();
    else
      Flags.Unfollowed.erase(Subject.str());
  }

  /// The -f options of GCC and Clang that change a type or what an operator
  /// does.
  void readDialect(StringRef Flag) {
    StringRef Name = Flag.drop_front(2).split('=').first;
    const bool IsOn = !Name.consume_front("no-");
    if (Name == "unsigned-char" || Name == "signed-char")
      Flags.UnsignedChar = IsOn == (Name == "unsigned-char");
    else if (Name == "wrapv" || Name == "strict-overflow")
      note("overflow", IsOn == (Name == "wrapv"), Flag);
    else if (Name == "unsigned-bitfields" || Name == "signed-bitfields")
      note("bitfields", IsOn == (Name == "unsigned-bitfields"), Flag);
    else if (is_contained({"short-enums", "short-wchar", "pack-struct",
                           "single-precision-constant", "wrapv-pointer"},
                          Name))
      note(Name, IsOn, Flag);
  }

  /// And their -m options, without the -m.
  void readMachine(StringRef Name) {
    if (is_contained({"16", "32", "x32", "64"}, Name))
      note("width", Name != "64", "-m" + Name);
    else if (Name.ends_with("ms-bitfields"))
      note("ms-bitfields", Name == "ms-bitfields", "-m" + Name);
    else if (Name.starts_with("long-double-"))
      note("long-double", Name != "long-double-80", "-m" + Name);
  }

  void readStandard(StringRef Year) {
    // The helper needs C++11.
    if (!Year.empty())
      note("standard", Year == "98" || Year == "03", "-std=c++" + Year);
    if (Year == "20" || Year == "2a")
      Flags.Standard = 20;
    else if (!Year.empty())
      Flags.Standard = Year.starts_with("2") ? 23 : 17;
  }

  void readOptionsFile(const std::string &Path) {
    if (OptionsFiles.insert(Path).second)
      if (auto Text = readRegularFile(FS, Path))
        read(splitCommand(*Text));
  }
};

} // namespace

void CompileFlags::add(FileSystem &FS, ArrayRef<std::string> Arguments,
                       StringRef Folder) {
  Reader{FS, *this, Folder}.read(Arguments);
}

std::vector<std::string> splitCommand(StringRef Command) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Command, Saver, Words);
  return {Words.begin(), Words.end()};
}

} // namespace launchfix
