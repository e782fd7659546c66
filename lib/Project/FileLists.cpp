#include "Project/FileLists.h"
#include "Project/FileKind.h"
#include "Source/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchfix {
namespace {

struct ScriptKind {
  /// Separated by spaces.
  StringLiteral Names;
  /// What a statement has if it lists files to be taken elsewhere.
  StringLiteral Ships;
  bool IsSandbox = false;
};

constexpr ScriptKind ScriptKinds[] = {
    {"BUILD BUILD.bazel BUCK", "srcs|hdrs|headers", true},
    {"MANIFEST.in", "include"},
    {"CMakeLists.txt", "install[ (]+FILES|FILE_SET|_HEADER |file[ (]+COPY"},
    {"setup.py setup.cfg pyproject.toml Cargo.toml",
     "package.data|data.files|headers|include *="},
    {"meson.build", "install_(headers|data|sources)"},
    {"Makefile.am", "_HEADERS|_SOURCES|EXTRA_DIST"},
    {"Makefile makefile GNUmakefile", "(^| )(cp|install|tar|.\\(INSTALL.*) "},
    {"Dockerfile Containerfile", "^ *(COPY|ADD) "},
};

/// Without comments, and with each character where it was.
std::string withoutComments(StringRef Script) {
  std::string Text = Script.str();
  for (size_t At = 0; (At = Text.find('#', At)) != Text.npos;)
    for (; At < Text.size() && Text[At] != '\n'; ++At)
      Text[At] = ' ';
  return Text;
}

/// Lines, with those that brackets or a backslash join to them; or else whole
/// sections, each of which begins with a `[name]`.
std::vector<StringRef> statementsOf(StringRef Text, bool HasSections) {
  std::vector<StringRef> All;
  int Depth = 0;
  size_t Begin = 0;
  for (auto [At, C] : enumerate(Text)) {
    Depth += StringRef("([{").contains(C) - StringRef(")]}").contains(C);
    if (C == '\n' && Depth <= 0 &&
        !Text.take_front(At).rtrim('\r').ends_with("\\") &&
        (!HasSections || Text.substr(At + 1).starts_with("[")))
      All.push_back(Text.slice(std::exchange(Begin, At + 1), At));
  }
  All.push_back(Text.substr(Begin));
  return All;
}

} // namespace

StringRef findEntry(StringRef Text, StringRef File, StringRef Folder,
                    bool IsAnchored) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \t\r\n\"',;:=()[]{}\\");
  for (StringRef Word : Words) {
    StringRef Name = Word.ltrim("./");
    Name = Name.contains("**/") ? Name.rsplit("**/").second : Name;

    if (!Name.contains('.') && !Name.ends_with("/*"))
      continue;
    const std::optional<GlobPattern> Pattern =
        expectedToOptional(GlobPattern::create(Name));
    size_t Begin = File.size();
    for (size_t Parts = Name.count('/') + 1; Parts && Begin != File.npos;
         --Parts)
      Begin = File.rfind('/', Begin);
    const bool Reaches =
        !Word.contains('*') ||
        (IsAnchored && !Word.contains("**") ? Begin == Folder.size()
                                            : isWithin(File, Folder));
    if (Reaches && Pattern && Pattern->match(File.substr(Begin + 1)))
      return Word;
  }
  return {};
}

std::vector<FileList> findListsWithout(StringRef Header, StringRef File,
                                       StringRef Root, SourceFiles &Sources) {
  std::vector<FileList> Lists;
  bool IsInSandbox = false;
  for (StringRef Folder : foldersAbove(File, Root))
    for (const ScriptKind &Kind : ScriptKinds)
      for (StringRef Name : split(Kind.Names, ' ')) {
        const std::string Script = joinPath(Folder, Name);
        if (!isRegularFile(Sources.fileSystem(), Script))
          continue;
        const std::string Text = withoutComments(Sources.text(Script));
        if (!findEntry(Text, Header, Folder, Kind.IsSandbox).empty()) {
          IsInSandbox |= Kind.IsSandbox;
          continue;
        }
        const Regex Sign(Kind.Ships);
        auto Ships = [&](StringRef Statement) {
          std::string Flat = Statement.str();
          std::replace_if(Flat.begin(), Flat.end(), isSpace, ' ');
          return Sign.match(Flat);
        };
        const std::vector<StringRef> Statements = statementsOf(
            Text, Name.ends_with(".cfg") || Name.ends_with(".toml"));
        // A list of headers may be kept in a variable. One of sources is
        // likelier to be for the compiler, which finds the header by itself.
        const bool MayBeNamed =
            (Kind.IsSandbox || kindOf(File) == FileKind::Header) &&
            any_of(Statements, Ships);
        for (StringRef Statement : Statements) {
          const StringRef Entry =
              findEntry(Statement, File, Folder, Kind.IsSandbox);
          const bool Defines = Statement.contains('=') ||
                               Statement.ltrim().starts_with("set") ||
                               Statement.ltrim().starts_with("list");
          if (Entry.empty() || !(Ships(Statement) || (MayBeNamed && Defines)))
            continue;
          const unsigned Begin = Entry.begin() - Text.data();
          Lists.push_back(
              {{intern(Script), Begin, unsigned(Begin + Entry.size())},
               Kind.IsSandbox});
          break;
        }
      }
  // A rule may get the header from a package above its own.
  erase_if(Lists,
           [&](const FileList &Each) { return Each.IsSandbox && IsInSandbox; });
  return Lists;
}

} // namespace launchfix
