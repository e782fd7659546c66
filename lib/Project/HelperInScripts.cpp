#include "Project/HelperInScripts.h"
#include "Project/FileKind.h"
#include "Project/FileLists.h"
#include "Project/FindSources.h"
#include "Project/Scripts.h"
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
  if (path::filename(File).contains_insensitive("makefile") ||
      is_contained({".mk", ".sh", ".bash", ".bat", ".cmd", ".py"},
                   path::extension(File)))
    return true;
  if (path::has_extension(File))
    return false;
  const auto Status = Sources.fileSystem().status(File);
  return Status && Status->getSize() <= MaxBytes &&
         Sources.text(File).starts_with("#!");
}

static bool namesCompiler(StringRef Text) {
  return Text.contains_insensitive("nvcc") || Text.contains("hipcc") ||
         Text.contains("CUDAExtension");
}

/// These compile the text that they are given in a folder of their own.
static bool compilesTextElsewhere(StringRef Script) {
  return (Script.contains("load_inline(") ||
          Script.contains("SourceModule(")) &&
         !Script.contains("include_paths") && !Script.contains("include_dirs");
}

/// Whether Script passes the text of File into a CUDA source of another folder,
/// with no include path that could lead back.
static bool copiesTextElsewhere(StringRef Script, StringRef File,
                                StringRef Folder) {
  static const Regex Copy("^[ \t@]*(cat|sed|awk|m4) (.*)> *([^ \t\r;&|$]+)");
  if (!Script.contains(path::filename(File)) || Script.contains("-I") ||
      !namesCompiler(Script))
    return false;
  return any_of(split(Script, '\n'), [&](StringRef Line) {
    SmallVector<StringRef> Found;
    if (!Line.contains('>') || !Copy.match(Line, &Found) ||
        !isCudaSource(Found[3]))
      return false;
    const StringRef Entry = findEntry(Found[2], File, Folder, false);
    return !Entry.empty() && resolvePath(Entry, Folder) == File &&
           path::parent_path(resolvePath(Found[3], Folder)) !=
               path::parent_path(File);
  });
}

namespace {

/// One script, and whether it may hand a compiler all of Header's folder.
class Gatherer {
public:
  Gatherer(StringRef Script, StringRef Header, StringRef File,
           SourceFiles &Sources)
      : Header(Header), File(File), Own(path::parent_path(Script)),
        Folder(path::parent_path(Header)), Text(Sources.text(Script)),
        FS(Sources.fileSystem()) {
    for (size_t At = 0; At < Text.size();) {
      const StringRef Line = restOfLine(Text, At);
      At += Line.size() + 1;
      Lines.push_back(Line.split('#').first);
    }
  }

  /// A pattern or a folder that gathers File, and would gather Header too.
  StringRef findWideWord() const {
    static const Regex Gathers(R"(nvcc|hipcc|wildcard|glob\(|[(` ]find )",
                               Regex::IgnoreCase),
        Lists(R"((listdir|scandir|iterdir)\(|(^|[(` ])(find|ls) )"),
        Sifts("format|lint|tidy|filter|endswith|suffix|grep|"
              "^[ \t@-]*(rm|cp|mv|tar|zip|ls|chmod|echo|git|touch|del|scp) ",
              Regex::IgnoreCase);
    const bool Compiles = namesCompiler(Text);
    // It may sort out what it gathers in a later line.
    const bool SiftsLater =
        any_of(std::array{"endswith", "suffix", "splitext", "*.cu)", "*.cu ]"},
               [&](StringRef Sign) { return Text.contains(Sign); });
    for (StringRef Line : Lines) {
      const bool HasPattern = Line.contains('*');
      const bool MayCompile = Compiles && !SiftsLater;
      if (!(HasPattern ? MayCompile || Gathers.match(Line)
                       : MayCompile && Lists.match(Line)) ||
          Sifts.match(Line))
        continue;
      SmallVector<StringRef> Words;
      SplitString(Line, Words, " \t\r\n\"',;:=[]`");
      for (StringRef Word : Words) {
        Word = withoutCall(Word);
        if (HasPattern ? Word.contains('*') && isWide(Word, Line)
                       : !Line.contains("name ") && names(Word.rtrim('/')) &&
                             takesOnlySources("*"))
          return Word;
      }
    }
    return {};
  }

private:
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
  bool takesOnlySources(StringRef Name) const {
    const std::optional<GlobPattern> Pattern =
        expectedToOptional(GlobPattern::create(Name));
    auto Takes = [&](StringRef Path) {
      return Pattern->match(path::filename(Path));
    };
    if (!Pattern || !Takes(Header) || !Takes(File))
      return false;
    std::error_code Failure;
    for (StringRef Beside : {Header, File})
      for (vfs::directory_iterator
               It = FS.dir_begin(path::parent_path(Beside), Failure),
               End;
           !Failure && It != End; It.increment(Failure))
        if (const StringRef Other = It->path();
            Takes(Other) && !path::filename(Other).starts_with(".") &&
            (Name == "*" ? kindOf(Other) != FileKind::Source
                         : kindOf(Other) == FileKind::Header))
          return false;
    return true;
  }

  StringRef Header, File, Own, Folder, Text;
  FileSystem &FS;
  std::vector<StringRef> Lines;
};

} // namespace

const std::vector<std::string> &BuildScripts::under(StringRef Root) {
  auto [It, IsNew] = ByRoot.try_emplace(Root);
  if (IsNew)
    for (std::string &File : listRepository(Sources.fileSystem(), Root))
      if (isBuildScript(File, Sources))
        It->second.push_back(std::move(File));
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
    if (copiesTextElsewhere(Text, File, Folder))
      return createStringError(
          "'" + shortPath(Script) +
          "' compiles a copy of this file in another folder, where the "
          "helper would not be found; give it this file's folder with -I");
    if (!IsAbove && !namesCompiler(Text))
      continue;
    if (const StringRef Word =
            Gatherer(Script, Header, File, Sources).findWideWord();
        !Word.empty())
      return createStringError(
          "'" + Word + "' in '" + shortPath(Script) +
          "' would take the helper for a source; narrow the pattern, or "
          "put the helper elsewhere with --header");
  }
  return Error::success();
}

} // namespace launchfix
