#include "Project/CopiedSources.h"
#include "Project/FileKind.h"
#include "Project/ScriptCommands.h"
#include "Project/ScriptSteps.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include <set>

using namespace llvm;
namespace path = llvm::sys::path;

namespace launchfix {

bool compilesTextElsewhere(StringRef Script) {
  return (Script.contains("load_inline(") ||
          Script.contains("SourceModule(")) &&
         !Script.contains("include_paths") && !Script.contains("include_dirs");
}

static bool copies(const ScriptStep &Step, bool IsCMake) {
  static const Regex Verb(
      R"((^[[:blank:]@-]*|["'(]|(do|then|sudo|run:) +))"
      R"((\$\{)?(cp|copy|ln|install|rsync|tar)[}"',]* +[-"'$.[:alnum:]/*])",
      Regex::IgnoreCase),
      Call(R"(configure_file *\(|file *\( *(COPY|CREATE_LINK)|)"
           R"(-E +(copy|create_[a-z]*link)|copyfile\(|)"
           R"((shutil|os)\.(copy|symlink|link))",
           Regex::IgnoreCase),
      Redirects(R"([^-=]>>? *[^ <>]+[ )]*$)");
  const StringRef Text = Step.Text;
  // In CMake, a call's first operand may be any name.
  return Call.match(Text) ||
         Verb.match(IsCMake ? Text.split('(').first : Text) ||
         (Text.contains(" >") && Redirects.match(Text) && !Step.Words.empty() &&
          isCode(Step.Words.back()));
}

static bool reads(const ScriptStep &Step) {
  static const Regex Call(R"(file *\( *READ|\.read(_text|lines)?\(|open\()",
                          Regex::IgnoreCase);
  return Call.match(Step.Text);
}

static bool writes(const ScriptStep &Step) {
  static const Regex Call(
      R"(file *\( *(WRITE|GENERATE)|\.write(_text)?\(|, *["']wb?["'])",
      Regex::IgnoreCase);
  return Call.match(Step.Text);
}

static bool compiles(const ScriptStep &Step) {
  return runsCompiler(join(Step.Words, " "));
}

/// Whether Step is known neither to copy a source nor to compile one.
static bool isIdle(const ScriptStep &Step) {
  static const Regex Tool(
      "^[ \t@-]*(rm|mkdir|echo|chmod|git|zip|scp|diff|cmp|wc|"
      "clang-(format|tidy)[-0-9]*) [^>|]*$");
  return Tool.match(Step.Text);
}

namespace {

/// Any tool may make a copy, so the search begins at what is compiled.
class Copies {
public:
  Copies(StringRef Script, StringRef Header, StringRef File, StringRef Root,
         const StringSet<> &Kept, SourceFiles &Sources)
      : Steps(stepsOf(Script, Sources.text(Script), Root)), Script(Script),
        Header(Header), File(File), Home(path::parent_path(File)),
        Own(path::parent_path(Script)), Root(Root), Kept(Kept),
        Sources(Sources), IsCMake(isCMake(Script)) {}

  bool loseHeader() {
    std::vector<ScriptStep> Takers;
    copy_if(Steps, std::back_inserter(Takers), [&](const ScriptStep &Step) {
      return Step.IsCommand && !isIdle(Step) && !takes(Step, Header) &&
             any_of(Step.Words,
                    [&](StringRef Word) { return mayBeFile(Word, Step); });
    });
    if (Takers.empty() || (!IsCMake && !addCalledScripts()))
      return false;
    return any_of(Takers, [&](const ScriptStep &Taker) {
      if (namesCompiler(Taker.Text) &&
          is_contained(drop_begin(Taker.Words), "-"))
        return !findsHome(Taker);
      return !compiles(Taker) && isCopyCompiled(Taker);
    });
  }

private:
  /// Adds the steps of the scripts that this one names, or whose folders it
  /// does. Returns whether any of them names the compiler.
  bool addCalledScripts() {
    std::set<std::string> All{Script.str()};
    for (const ScriptStep &Step : Steps)
      for (const std::string &Word : Step.Words)
        for (const std::string &Name : {Word, Word + "/Makefile"})
          if (std::string Path = spelledPath(Name, Step.Folder);
              Kept.contains(Path) && isAllSteps(Path, ""))
            All.insert(std::move(Path));
    for (const std::string &Other : All)
      if (Other != Script)
        append_range(Steps, stepsOf(Other, Sources.text(Other), Root));
    return any_of(
        All, [&](StringRef Each) { return namesCompiler(Sources.text(Each)); });
  }

  /// A path may be put together from parts, or be looked up through VPATH.
  bool mayBeFile(StringRef Word, const ScriptStep &Step) const {
    const StringRef Name = path::filename(Word);
    if (const size_t At = Name.find_first_of("${"); At != Name.npos)
      return (Name != Word || isCode(Name)) &&
             !Word.starts_with(BinaryFolder) &&
             names((Word.drop_back(Name.size() - At) + "*").str(), Step, File);
    // Elsewhere, a `*` or a `.` may be part of a regular expression.
    if (!isCode(Word))
      return names(Word, Step, File) && copies(Step, IsCMake);
    return names(Word, Step, File) ||
           (Name == Word && !Kept.contains(spelledPath(Word, Step.Folder)) &&
            names(joinPath(Home, Word), Step, File));
  }

  /// A script may be run from the root, and a link's target is spelled from the
  /// link's own folder. A variable that is not known may be any folder.
  bool names(StringRef Word, const ScriptStep &Step, StringRef Path) const {
    std::string Tail = Word.ltrim("<./").str();
    if (Word.starts_with("$") && !Word.starts_with(BinaryFolder))
      Tail = Word.split('/').second;
    auto Matches = [&](std::string Full) {
      replace(Full, '%', '*');
      if (!StringRef(Full).contains('*'))
        return Full == Path;
      const auto Pattern = expectedToOptional(GlobPattern::create(Full));
      return Pattern && Pattern->match(Path) &&
             count(Full, '/') == count(Path, '/');
    };
    return Matches(spelledPath(Word, Step.Folder)) ||
           (!Tail.empty() && (Matches(spelledPath(Tail, Own)) ||
                              Matches(spelledPath(Tail, Root))));
  }

  /// Whether Step names Path, or copies a folder that holds it.
  bool takes(const ScriptStep &Step, StringRef Path) const {
    return any_of(Step.Words, [&](const std::string &Word) {
      // Elsewhere, a `*` or a `.` may be part of a regular expression.
      if (names(Word, Step, Path))
        return isCode(Word) || copies(Step, IsCMake);
      // A folder may also be the first part of the file's path.
      return &Word != &Step.Words.back() &&
             path::filename((&Word)[1]) != path::filename(File) &&
             isWithin(Path, spelledPath(Word, Step.Folder)) &&
             copies(Step, IsCMake);
    });
  }

  /// Whether Step puts Folder on the include path.
  bool searches(const ScriptStep &Step, StringRef Folder) const {
    const bool IsList = StringRef(Step.Text).contains_insensitive("include_");
    StringRef Before;
    return any_of(Step.Words, [&](StringRef Word) {
      const bool Follows = std::exchange(Before, Word) == "-I";
      return (Word.consume_front("-I") || Follows || IsList) && !Word.empty() &&
             names(Word, Step, Folder);
    });
  }

  /// A command has its own flags. Other steps may get them from anywhere.
  bool findsHome(const ScriptStep &User) const {
    if (!IsCMake && !Script.ends_with(".py") && compiles(User))
      return searches(User, Home);
    return any_of(Steps,
                  [&](const ScriptStep &Step) { return searches(Step, Home); });
  }

  SmallVector<StringRef> targetsOf(const ScriptStep &Step) const {
    SmallVector<StringRef> Targets;
    // CMake's options follow the target, and are in capitals.
    const auto Last = find_if(reverse(Step.Words), [&](StringRef Word) {
      return !IsCMake || Word.upper() != Word || Word.starts_with("$");
    });
    if (Last != Step.Words.rend())
      Targets.push_back(*Last);
    for (auto [Word, Next] : zip(Step.Words, drop_begin(Step.Words)))
      if (is_contained({"-t", "-C", "DESTINATION"}, Word))
        Targets.push_back(Next);
    return Targets;
  }

  /// The folder that Word is, or that holds the source which it is.
  static std::string placeOf(StringRef Word, const ScriptStep &Step) {
    const std::string Path = spelledPath(Word.ltrim('>'), Step.Folder);
    return isCode(Path) ? path::parent_path(Path).str() : Path;
  }

  /// Whether the header is at Place, or is copied there.
  bool hasHeader(StringRef Place) const {
    return Place == Home || any_of(Steps, [&](const ScriptStep &Step) {
             return takes(Step, Header) && copies(Step, IsCMake) &&
                    (IsCMake || any_of(targetsOf(Step), [&](StringRef Word) {
                       return isWithin(Place, placeOf(Word, Step));
                     }));
           });
  }

  /// Whether Taker may have made Word, a source that User names.
  bool mayMake(const ScriptStep &Taker, StringRef Word,
               const ScriptStep &User) const {
    const std::string Path = spelledPath(Word, User.Folder);
    if (Kept.contains(Path) || names(Word, User, File) ||
        (!Word.starts_with("$") && Kept.contains(spelledPath(Word, Root))))
      return false;
    return any_of(Taker.Words, [&](StringRef Other) {
      const std::string Named = spelledPath(Other.ltrim('>'), Taker.Folder);
      if (!mayBeFile(Other, Taker))
        return Named == Path ||
               (Named == path::parent_path(Path) && Named != Taker.Folder);
      // A bare name may be looked up in the file's own folder.
      return Named != Path && !StringRef(Path).contains('$') &&
             (path::parent_path(Path) != Own || copies(Taker, IsCMake)) &&
             path::filename(Path) == path::filename(File);
    });
  }

  /// The folders into which Taker is known to put the text.
  std::vector<std::string> placesOf(const ScriptStep &Taker) const {
    std::vector<std::string> Places;
    auto Add = [&](StringRef Word, const ScriptStep &Step) {
      Places.push_back(IsCMake && !path::is_absolute(Word)
                           ? BinaryFolder.str()
                           : placeOf(Word, Step));
    };
    if (copies(Taker, IsCMake))
      for (StringRef Word : targetsOf(Taker))
        if (!IsCMake || isCode(Word) || !path::has_extension(Word))
          Add(Word, Taker);
    if (reads(Taker))
      for (const ScriptStep &Step : make_filter_range(Steps, writes))
        for (StringRef Word : make_filter_range(Step.Words, isCode))
          Add(Word, Step);
    return Places;
  }

  /// A copy may also be a backup, or a part of a release. CMake makes one for
  /// its build, which is where a relative path leads.
  bool isCopyCompiled(const ScriptStep &Taker) const {
    std::vector<std::string> Places = placesOf(Taker);
    erase_if(Places, [&](StringRef Place) { return hasHeader(Place); });
    if (IsCMake)
      return !Places.empty() && !findsHome(Taker);
    return any_of(Steps, [&](const ScriptStep &User) {
      if (User.Text == Taker.Text || copies(User, IsCMake) || writes(User) ||
          isIdle(User))
        return false;
      auto IsCopy = [&](StringRef Word) {
        const std::string Place = placeOf(Word, User);
        return is_contained(Places, Place) ||
               (mayMake(Taker, Word, User) && !hasHeader(Place));
      };
      return (any_of(Places,
                     [&](StringRef Place) { return searches(User, Place); }) ||
              any_of(make_filter_range(User.Words, isCode), IsCopy)) &&
             !findsHome(User);
    });
  }

  std::vector<ScriptStep> Steps;
  StringRef Script, Header, File, Home, Own, Root;
  const StringSet<> &Kept;
  SourceFiles &Sources;
  bool IsCMake;
};

} // namespace

bool copiesTextElsewhere(StringRef Script, StringRef Header, StringRef File,
                         StringRef Root, const StringSet<> &Kept,
                         SourceFiles &Sources) {
  const StringRef Text = Sources.text(Script);
  const bool MayName = Text.contains(path::filename(File)) ||
                       Text.contains(("*" + path::extension(File)).str());
  return (MayName || ((isCMake(Script) || namesCompiler(Text)) &&
                      (Text.contains(path::filename(path::parent_path(File))) ||
                       Text.find_first_of("*%") != Text.npos))) &&
         Copies(Script, Header, File, Root, Kept, Sources).loseHeader();
}

} // namespace launchfix
