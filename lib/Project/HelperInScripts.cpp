#include "Project/HelperInScripts.h"
#include "Project/CopiedSources.h"
#include "Project/FileKind.h"
#include "Project/FileLists.h"
#include "Project/FindSources.h"
#include "Project/ScriptCommands.h"
#include "Project/ScriptSteps.h"
#include "Source/Directives.h"
#include "Source/Paths.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace launchfix {

static bool isBuildScript(StringRef File, SourceFiles &Sources) {
  constexpr uint64_t MaxBytes = 1 << 20;
  if (kindOf(File) != FileKind::Other &&
      !is_contained({"CMakeLists.txt", "tasks.json"}, path::filename(File)))
    return false;
  const auto Status = Sources.fileSystem().status(File);
  if (!Status || Status->getSize() > MaxBytes)
    return false;
  const StringRef Text = Sources.text(File);
  return isAllSteps(File, Text) || isCMake(File) ||
         (!Text.contains('\0') && namesCompiler(Text));
}

static bool lists(StringRef Line) {
  static const Regex Call(R"((listdir|scandir|iterdir|walk|read_dir)\(|)"
                          R"((^|[(` ])(find|ls|ls-files) )");
  return Call.match(Line);
}

/// As a shell reads it, with braces.
static std::optional<GlobPattern> patternOf(StringRef Name) {
  constexpr size_t MaxAlternatives = 64;
  return expectedToOptional(GlobPattern::create(Name, MaxAlternatives));
}

namespace {

/// One script, and whether it may hand a compiler all of Header's folder.
class Gatherer {
public:
  Gatherer(StringRef Script, StringRef Header, StringRef File,
           SourceFiles &Sources)
      : Header(Header), File(File), Own(path::parent_path(Script)),
        Folder(path::parent_path(Header)), Text(Sources.text(Script)),
        FS(Sources.fileSystem()), Lines(linesOf(Text)),
        IsAllSteps(isAllSteps(Script, Text)),
        Compiles(namesCompiler(Text) || includesCompiler(Sources) ||
                 Text.contains("\t$(CC) ") || Text.contains("\t$(CXX) ")) {}

  /// A pattern or a folder that gathers File, and would gather Header too.
  StringRef findWideWord() const {
    static const Regex Gathers(R"(nvcc|hipcc|wildcard|glob\(|[(` ]find )",
                               Regex::IgnoreCase),
        Tidies("format|lint|tidy|filter|endswith|suffix|grep",
               Regex::IgnoreCase),
        Sifts(R"(\(filter|grep |endswith)"),
        Handles("^[ \t@-]*(rm|cp|mv|tar|zip|ls|chmod|echo|git|touch|del|scp) ",
                Regex::IgnoreCase);
    // It may sort out what it gathers in a later line.
    const bool MayCompile =
        Compiles &&
        none_of(std::array{"endswith", "suffix", "splitext", "extension()",
                           "*.cu)", "*.cu ]"},
                [&](StringRef Sign) { return Text.contains(Sign); });
    for (StringRef Line : Lines) {
      const bool HasPattern = Line.contains('*');
      if (!makesPrograms(Line) &&
          (!(HasPattern ? MayCompile || Gathers.match(Line)
                        : MayCompile && lists(Line)) ||
           (!IsAllSteps && !feedsCompiler(Line))))
        continue;
      for (StringRef Command : commandsOf(Line)) {
        if (Handles.match(Command) ||
            (runsCompiler(Command) ? Sifts : Tidies).match(Line))
          continue;
        for (StringRef Word : wordsOf(Command))
          if (HasPattern ? Word.contains('*') && isWide(Word, Line)
                         : !Line.contains("name ") && names(Word.rtrim('/')) &&
                               takesOnlySources("*"))
            return Word;
      }
    }
    return findHeaderWord();
  }

  /// A pattern that takes no header so far, and whose files a compiler is
  /// given.
  StringRef findHeaderWord() const {
    static const Regex Expands(R"(\(wildcard |GLOB|[(` ](find|ls) )");
    StringRef Rule;
    for (StringRef Line : Lines) {
      if (!Line.starts_with("\t") && !Line.trim().empty())
        Rule = Line.split('|').first;
      if (!runsCompiler(Line) &&
          (!Line.starts_with("\t") ||
           none_of(withVariables(getToken(Line).first), [](StringRef Part) {
             return Part.rtrim().ends_with("nvcc");
           })))
        continue;
      SmallVector<StringRef> Parts = withVariables(Line);
      if (!Parts.empty() && (Line.contains(" $^") || Line.contains(" $+")))
        append_range(Parts, withVariables(Rule));
      for (StringRef Part : Parts)
        for (StringRef Word : wordsOf(Part))
          if (Word.contains('*') && Expands.match(Part) &&
              takesHeader(Word, Part))
            return Word;
    }
    return findOpenFilter();
  }

  /// A test of listed names for `.cu` that does not ask for it to end them.
  StringRef findOpenFilter() const {
    static const Regex Open(
        R"re(["']\.cu["'] +in|grep +["']?\\?\.?cu(["' )]|$)|regex +[^ ]*\.cu\.\*)re");
    for (StringRef Line : Lines)
      if (SmallVector<StringRef> Found;
          Compiles && IsAllSteps && Line.contains("cu") && lists(Line) &&
          !Line.contains("cuh") && Open.match(Line, &Found) &&
          (Folder == Own ||
           any_of(wordsOf(Line),
                  [&](StringRef Word) { return names(Word.rtrim('/')); })) &&
          takesOnlySources("*.cu*"))
        return Found[0];
    return {};
  }

  /// A pattern with which the script deletes Header, and not File.
  StringRef findRemoval() const {
    static const Regex Removes(
        R"(^[@-]*((rm|del|\$\(RM\)) |find .* -(delete|exec rm)))");
    for (StringRef Line : Lines)
      for (StringRef Command : commandsOf(Line)) {
        if (!Command.contains('*') || !Removes.match(Command.ltrim()) ||
            Line.contains("cd "))
          continue;
        if (const StringRef Word = findSparing(Command); !Word.empty())
          return Word;
        for (StringRef Word : wordsOf(Command))
          if (const std::optional<GlobPattern> Pattern =
                  patternOf(path::filename(Word));
              Pattern && Pattern->match(path::filename(Header)) &&
              !Pattern->match(path::filename(File)) &&
              (Command.contains("find .")
                   ? isWithin(Folder, Own)
                   : path::parent_path(resolvePath(Word, Own)) == Folder))
            return Word;
      }
    return {};
  }

private:
  /// The pattern for which a `find` that takes all other names spares File, if
  /// it does not spare Header.
  StringRef findSparing(StringRef Command) const {
    const SmallVector<StringRef> Words = wordsOf(Command);
    if (!Command.contains("find . ") || !isWithin(Folder, Own))
      return {};
    StringRef Found;
    for (size_t At = 1; At + 1 < Words.size(); ++At) {
      if (Words[At] != "-name")
        continue;
      const std::optional<GlobPattern> Pattern = patternOf(Words[At + 1]);
      if (!is_contained({"!", "\\!", "-not"}, Words[At - 1]) || !Pattern ||
          Pattern->match(path::filename(Header)))
        return {};
      if (Pattern->match(path::filename(File)))
        Found = Words[At + 1];
    }
    return Found;
  }

  /// Whether Word, a pattern in Part, would take Header as its first header.
  bool takesHeader(StringRef Word, StringRef Part) const {
    const bool Descends = Part.contains("find . ") && !Word.contains('/');
    return (Descends
                ? isWithin(Folder, Own)
                : !Part.contains("find ") &&
                      path::parent_path(resolvePath(Word, Own)) == Folder) &&
           takesOnlySources(path::filename(Word), /*WithFile=*/false);
  }

  /// Text of a script, and the values of the variables that it leads to, as far
  /// as they hand on each file that they are given.
  SmallVector<StringRef> withVariables(StringRef Start) const {
    static const Regex Sifts(
        R"(\((filter|dir|if|words|firstword) |dirname|-type d|-include|grep |)"
        R"((filter-out|-not|!) [^,]*cuh)"),
        Fills("GLOB(_RECURSE)? +([[:alnum:]_]+) ");
    SmallVector<StringRef> Parts;
    auto Add = [&](StringRef Part) {
      if (!Sifts.match(Part) && !is_contained(Parts, Part))
        Parts.push_back(Part);
    };
    Add(Start);
    // Parts grows as it is read.
    for (size_t Next = 0; Next < Parts.size();) {
      const StringRef User = Parts[Next++];
      for (StringRef Line : Lines) {
        auto [Target, Value] = Line.split('=');
        if (SmallVector<StringRef> Found;
            Line.contains("GLOB") && Fills.match(Line, &Found))
          std::tie(Target, Value) = std::pair(Found[2], Line);
        const std::string Name = Target.trim(" \t:?+").str();
        if (!Value.empty() && (User.contains("$(" + Name + ")") ||
                               User.contains("${" + Name + "}")))
          Add(Value);
      }
    }
    return Parts;
  }

  /// Whether Line is a glob of CMake's, each file of which becomes a program.
  bool makesPrograms(StringRef Line) const {
    static const Regex Fills(R"(GLOB(_RECURSE)? +([[:alnum:]_]+) .*\*)");
    SmallVector<StringRef> Found;
    return Line.contains("GLOB") && Fills.match(Line, &Found) &&
           !Text.contains("FILTER") && !Text.contains("MATCHES") &&
           Text.contains("add_executable(${") &&
           any_of(Lines, [&](StringRef Other) {
             return Other.contains_insensitive("foreach") &&
                    is_contained(identifiersIn(Other), Found[2]);
           });
  }

  /// Whether Line runs the compiler, or fills a variable that is given to it.
  bool feedsCompiler(StringRef Line) const {
    static const Regex Fills("(GLOB|GLOB_RECURSE|for) +([[:alnum:]_]+) ");
    SmallVector<StringRef> Found;
    return runsCompiler(Line) ||
           (Fills.match(Line, &Found) && any_of(Lines, [&](StringRef Other) {
              return runsCompiler(Other) &&
                     (Other.contains(("$" + Found[2]).str()) ||
                      Other.contains(("${" + Found[2] + "}").str()));
            }));
  }

  /// Whether the script takes its compiler from one that it includes.
  bool includesCompiler(SourceFiles &Sources) const {
    return any_of(Lines, [&](StringRef Line) {
      const auto [Verb, Name] = Line.trim().split(' ');
      if (!is_contained({"include", "-include", "source", "."}, Verb))
        return false;
      const std::string Other = resolvePath(Name.trim(), Own);
      return FS.exists(Other) && namesCompiler(Sources.text(Other));
    });
  }

  static SmallVector<StringRef> wordsOf(StringRef Command) {
    SmallVector<StringRef> Words;
    SplitString(Command, Words, " \t\r\n\"',:=[]`");
    for (StringRef &Word : Words)
      Word = withoutCall(Word);
    // Commas and brackets are also parts of patterns.
    SmallVector<StringRef> Whole;
    SplitString(Command, Whole, " \t\r\n\"'=`");
    for (StringRef Word : Whole)
      if (Word.split('*').second.find_first_of("{[") != Word.npos)
        Words.push_back(withoutCall(Word));
    return Words;
  }

  /// `glob(src/*)` becomes `src/*`, and `$(DIR)/*` stays.
  static StringRef withoutCall(StringRef Word) {
    while (Word.ends_with(")") && Word.count(')') > Word.count('('))
      Word = Word.drop_back();
    return Word.contains("$(") || !Word.contains('(')
               ? Word
               : Word.rsplit('(').second.rtrim(')');
  }

  bool isWide(StringRef Word, StringRef Line) const {
    const size_t Slash = Word.find_last_of("/\\");
    const StringRef Name = Word.substr(Slash + 1);
    const StringRef Place = Slash == Word.npos ? "" : Word.take_front(Slash);
    bool Reaches = false;
    if (!Place.empty() && Place != "." && !Place.ends_with("*"))
      Reaches = names(Place) ||
                (Name != "*" && isWithin(Folder, Own) && Place.contains('$'));
    else if (Name.contains('.'))
      Reaches = isWithin(Folder, Own) || isEntered();
    else
      Reaches = isEntered() && (namesCompiler(Line) || Line.contains(" in *"));
    return Reaches && takesOnlySources(Name);
  }

  /// Whether Place may be the helper's folder, itself or through a variable.
  bool names(StringRef Place) const {
    if (!Place.contains('$'))
      return !Place.empty() &&
             (resolvePath(Place, Own) == Folder ||
              Folder.ends_with(("/" + Place.ltrim("./")).str()));
    const StringRef Last = path::filename(Place);
    if (!Last.contains('$'))
      return Last == path::filename(Folder);
    const StringRef Variable = Last.trim("$(){}");
    return any_of(Lines, [&](StringRef Line) {
      auto [Target, Value] = Line.split('=');
      Value = Value.trim(" \t\r\"'/");
      return Target.trim(" \t:?+") == Variable &&
             path::filename(Value) == path::filename(Folder);
    });
  }

  bool isEntered() const {
    return any_of(Lines, [&](StringRef Line) {
      return names(Line.split("cd ").second.ltrim('"').take_until(
          [](char C) { return StringRef(" ;&\"\r").contains(C); }));
    });
  }

  /// If a pattern takes in more than sources already, the script copes.
  bool takesOnlySources(StringRef Name, bool WithFile = true) const {
    const std::optional<GlobPattern> Pattern = patternOf(Name);
    auto Takes = [&](StringRef Path) {
      return Pattern->match(path::filename(Path));
    };
    if (!Pattern || !Takes(Header) || (WithFile && !Takes(File)))
      return false;
    std::error_code Failure;
    for (StringRef Beside : {Header, File})
      for (vfs::directory_iterator
               It = FS.dir_begin(path::parent_path(Beside), Failure),
               End;
           !Failure && It != End; It.increment(Failure))
        if (const StringRef Other = It->path();
            Takes(Other) && !path::filename(Other).starts_with(".") &&
            (Name == "*" && WithFile ? kindOf(Other) != FileKind::Source
                                     : kindOf(Other) == FileKind::Header))
          return false;
    return true;
  }

  StringRef Header, File, Own, Folder, Text;
  FileSystem &FS;
  const std::vector<StringRef> Lines;
  const bool IsAllSteps, Compiles;
};

} // namespace

const std::vector<std::string> &BuildScripts::under(StringRef Root) {
  auto [It, IsNew] = ByRoot.try_emplace(Root);
  if (IsNew)
    for (std::string &File : listRepository(Sources.fileSystem(), Root)) {
      Kept.insert(File);
      if (isBuildScript(File, Sources))
        It->second.push_back(std::move(File));
    }
  return It->second;
}

Error BuildScripts::check(StringRef Header, StringRef File, StringRef Root) {
  for (const std::string &Script : under(Root)) {
    const StringRef Text = Sources.text(Script);
    const StringRef Folder = path::parent_path(Script);
    // From elsewhere, a script has to spell a way to the file.
    const bool IsAbove = isWithin(File, Folder);
    if (!IsAbove && !Text.contains(path::filename(path::parent_path(File))) &&
        !Text.contains("../"))
      continue;
    if (compilesTextElsewhere(Text))
      for (StringRef Line : split(Text, '\n'))
        if (const StringRef Entry =
                findEntry(Line.split('#').first, File, Folder, false);
            IsAbove ? !Entry.empty() : Entry.contains('/'))
          return createStringError(
              "'" + shortPath(Script) +
              "' may compile this file's text in another folder, where the "
              "helper would not be found; give that call an include path");
    if (copiesTextElsewhere(Script, Header, File, Root, Kept, Sources))
      return createStringError(
          "'" + shortPath(Script) +
          "' compiles a copy of this file in another folder, where the "
          "helper would not be found; give it this file's folder with -I");
    if (!IsAbove && !namesCompiler(Text))
      continue;
    const Gatherer Steps(Script, Header, File, Sources);
    if (const StringRef Word = Steps.findRemoval(); !Word.empty())
      return createStringError(
          "'" + Word + "' in '" + shortPath(Script) +
          "' would delete the helper; narrow the pattern, or put the helper "
          "elsewhere with --header");
    if (const StringRef Word = Steps.findWideWord(); !Word.empty())
      return createStringError(
          "'" + Word + "' in '" + shortPath(Script) +
          "' would take the helper for a source; narrow the pattern, or "
          "put the helper elsewhere with --header");
  }
  return Error::success();
}

} // namespace launchfix
