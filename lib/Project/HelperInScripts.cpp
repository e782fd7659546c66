#include "Project/HelperInScripts.h"
#include "Project/FileKind.h"
#include "Project/FileLists.h"
#include "Source/Paths.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchfix {

static std::vector<std::string> filesIn(StringRef Folder, FileSystem &FS) {
  std::vector<std::string> Files;
  std::error_code Failure;
  for (vfs::directory_iterator It = FS.dir_begin(Folder, Failure), End;
       !Failure && It != End; It.increment(Failure))
    Files.emplace_back(It->path());
  sort(Files);
  return Files;
}

static bool isBuildScript(StringRef File) {
  return sys::path::filename(File).contains_insensitive("makefile") ||
         is_contained({".mk", ".sh", ".bash", ".bat", ".cmd", ".py"},
                      sys::path::extension(File));
}

/// A pattern that gathers File for a compiler, and would gather Header too. If
/// it takes in a header already, the script copes with those.
static StringRef findWidePattern(StringRef Line, StringRef Header,
                                 StringRef File, StringRef Folder,
                                 FileSystem &FS) {
  static const Regex Gathers(R"(nvcc|hipcc|wildcard|glob\(|[(` ]find )",
                             Regex::IgnoreCase),
      Sifts("format|lint|tidy|filter|endswith|suffix|^[ \t@-]*(rm|cp|tar) ",
            Regex::IgnoreCase);
  if (!Line.contains('*') || !Gathers.match(Line) || Sifts.match(Line))
    return {};
  const StringRef Pattern = findEntry(Line, Header, Folder, false);
  auto Takes = [&](StringRef Path) {
    return !findEntry(Pattern, Path, Folder, false).empty();
  };
  if (!Pattern.contains('*') || !Takes(File))
    return {};
  for (StringRef Beside : {Header, File})
    for (const std::string &Other : filesIn(sys::path::parent_path(Beside), FS))
      if (kindOf(Other) == FileKind::Header && Takes(Other))
        return {};
  return Pattern;
}

/// These compile the text that they are given in a folder of their own.
static bool compilesTextElsewhere(StringRef Script) {
  return (Script.contains("load_inline(") ||
          Script.contains("SourceModule(")) &&
         !Script.contains("include_paths") && !Script.contains("include_dirs");
}

Error checkScripts(StringRef Header, StringRef File, StringRef Root,
                   SourceFiles &Sources) {
  FileSystem &FS = Sources.fileSystem();
  for (StringRef Folder : foldersAbove(File, Root))
    for (const std::string &Script : filesIn(Folder, FS)) {
      if (!isBuildScript(Script) || !isRegularFile(FS, Script))
        continue;
      const StringRef Text = Sources.text(Script);
      const bool CopiesText = compilesTextElsewhere(Text);
      for (StringRef Line : split(Text, '\n')) {
        Line = Line.split('#').first;
        if (CopiesText && !findEntry(Line, File, Folder, false).empty())
          return createStringError(
              "'" + shortPath(Script) +
              "' may compile this file's text in another folder, where the "
              "helper would not be found; give that call an include path");
        if (StringRef Pattern = findWidePattern(Line, Header, File, Folder, FS);
            !Pattern.empty())
          return createStringError(
              "'" + Pattern + "' in '" + shortPath(Script) +
              "' would take the helper for a source; narrow the pattern, or "
              "put the helper elsewhere with --header");
      }
    }
  return Error::success();
}

} // namespace launchfix
