#include "Project/CompileFlags.h"
#include "Source/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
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

/// Whether `-f` and Name, with or without `no-`, leave each type, operator and
/// name as it is. Such options choose code, checks, messages or files.
bool keepsMeaning(StringRef Name) {
  static const Regex Harmless(
      // nvcc's own.
      "^(mad|tz|atbin.*|orward-.*|device-.*|f?orce-.*|"
      // Code, linking and hardening.
      "pic|PIC|pie|PIE|plt|common|(data|function)-sections|visibility.*|"
      "(thin)?lto.*|fat-lto-objects|use-.*|whole-program.*|gnu-unique|weak|"
      "semantic-interposition|stack-.*|split-.*|cf-protection|hardened|"
      "omit-frame-pointer|.*unwind.*|.*exceptions|rtti.*|threadsafe-statics|"
      "tls-model|emulated-tls|addrsig|ident|keep-.*|merge-.*|zero-.*|"
      "trivial-auto-var-init|direct-access-external-data|"
      "sized-deallocation|aligned-(new|allocation)|abi-.*|check-new|"
      "gpu-.*|cuda-(rdc|flush.*|approx.*)|hip-.*|offload.*|open(mp|acc).*|"
      // Optimisation.
      "unroll.*|inline.*|tree-.*|ipa-.*|loop-.*|graphite.*|.*vectorize|vect-.*|"
      "align-.*|sched.*|modulo-sched.*|gcse.*|prefetch-.*|peel-.*|unswitch-.*|"
      "reorder-.*|rename-registers|optimize-.*|opt-.*|expensive-.*|tracer|web|"
      "devirtualize.*|ivopts|predictive-commoning|jump-tables|thread-jumps|"
      "toplevel-reorder|builtin.*|strict-(aliasing|enums|flex-arrays|"
      "vtable-pointers|return)|delete-.*|lifetime-dse|defer-pop|"
      "(auto-)?profile.*|branch-probabilities|"
      // Rounding, on which no proof rests.
      "ast|fast-math|fp-.*|.*-math|math-errno|finite-.*|unsafe-math-.*|"
      "signed-zeros|signaling-nans|float-store|cx-.*|excess-precision|"
      "denormal-.*|approx-func|honor-.*|"
      // Checks, debugging and messages.
      "sanitize.*|trapv|bounds-check|analyzer.*|instrument-.*|test-coverage|"
      "coverage-.*|debug-.*|.*-debug.*|var-tracking.*|eliminate-unused-.*|"
      "dwarf.*|.*prefix-map|random-seed|record-.*|dump-.*|time-.*|mem-report|"
      "verbose-asm|syntax-only|.*diagnostics.*|message-length|show-.*|"
      "max-errors|error-limit|.*-(depth|limit|steps)(-[0-9]+)?|save-.*|"
      "track-macro-expansion|canonical-.*|working-directory|pch-.*|deps-.*|"
      // What only lets more programs compile, or fewer.
      "permissive|ms-extensions|declspec|concepts.*|coroutines.*|modules.*|"
      "module-.*|ext-numeric-literals|extended-identifiers|"
      "dollars-in-identifiers|lax-vector-conversions|delayed-template-parsing|"
      "gnu-keywords|asm|operator-names|implicit-.*|hosted|plugin.*)$");
  return Harmless.match(Name);
}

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

  /// An -f option may change a type or what an operator does, unless it is
  /// known not to.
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
    else if (!Name.empty() && !keepsMeaning(Name) &&
             !Flag.ends_with_insensitive("-charset=utf-8"))
      // Either form may be the one that differs from the default.
      note(Name, true, Flag);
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
