#include "Project/CopiedSources.h"
#include "Project/FileKind.h"
#include "Project/ScriptCommands.h"
#include "Project/ScriptSteps.h"
#include "Source/Paths.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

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

namespace {

class Copies {
public:
  Copies(StringRef Script, StringRef Text, StringRef File, StringRef Root)
      : Steps(stepsOf(Script, Text, Root)), File(File),
        Home(path::parent_path(File)), Own(path::parent_path(Script)),
        Root(Root), IsCMake(isCMake(Script)) {}

  bool lose(StringRef Header) const {
    if (any_of(Steps, [&](const ScriptStep &Step) {
          return (takes(Step, Header) && copies(Step, IsCMake)) ||
                 searches(Step, Home);
        }))
      return false;
    return any_of(Steps, [&](const ScriptStep &Step) {
      if (!takes(Step, File))
        return false;
      if (namesCompiler(Step.Text) && is_contained(drop_begin(Step.Words), "-"))
        return true;
      if (copies(Step, IsCMake))
        return any_of(targetsOf(Step),
                      [&](StringRef Word) { return isBuilt(Word, Step); });
      return reads(Step) && any_of(Steps, [&](const ScriptStep &Other) {
               return writes(Other) && any_of(Other.Words, [&](StringRef Word) {
                        return isCode(Word) && isBuilt(Word, Other);
                      });
             });
    });
  }

private:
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
      return &Word != &Step.Words.back() &&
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

  /// A copy may also be a backup, or a part of a release. CMake makes one for
  /// its build, which is where a relative path leads.
  bool isBuilt(StringRef Target, const ScriptStep &Copy) const {
    const std::string Place = placeOf(Target, Copy);
    if (IsCMake)
      return (Place != Home || !path::is_absolute(Target)) &&
             (isCode(Target) || !path::has_extension(Target));
    return Place != Home && any_of(Steps, [&](const ScriptStep &Step) {
             static const Regex Tidies("^[ \t@-]*(rm|echo|chmod|git|zip|scp) ");
             if (copies(Step, IsCMake) || writes(Step) ||
                 Tidies.match(Step.Text))
               return false;
             return searches(Step, Place) ||
                    any_of(Step.Words, [&](StringRef Word) {
                      return isCode(Word) && placeOf(Word, Step) == Place;
                    });
           });
  }

  const std::vector<ScriptStep> Steps;
  StringRef File, Home, Own, Root;
  bool IsCMake;
};

} // namespace

bool copiesTextElsewhere(StringRef Script, StringRef Text, StringRef Header,
                         StringRef File, StringRef Root) {
  return (isCMake(Script) || namesCompiler(Text)) &&
         (Text.contains(path::filename(File)) ||
          Text.contains(path::filename(path::parent_path(File))) ||
          Text.find_first_of("*%") != Text.npos) &&
         Copies(Script, Text, File, Root).lose(Header);
}

} // namespace launchfix
