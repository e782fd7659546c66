#include "Project/CopiedSources.h"
#include "Project/FileKind.h"
#include "Project/FileLists.h"
#include "Project/ScriptCommands.h"
#include "Source/Paths.h"
#include "Source/RelativePaths.h"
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

bool copiesTextElsewhere(StringRef Script, StringRef Header, StringRef File,
                         StringRef Folder) {
  static const Regex Filter("^[ \t@]*(cat|sed|awk|m4) (.*)> *([^ \t\r|$]+)"),
      Copy("^[ \t@]*(cp|ln) (.*) ([^ \t\r$]+)[ \t\r]*$");
  if (Script.contains("-I") || !namesCompiler(Script))
    return false;
  auto Names = [&](StringRef Text, StringRef Path) {
    const StringRef Entry = findEntry(Text, Path, Folder, false);
    return !Entry.empty() && path::parent_path(resolvePath(Entry, Folder)) ==
                                 path::parent_path(Path);
  };
  const std::vector<StringRef> Lines = linesOf(Script);
  // A copy may also be a backup, or a part of a release.
  auto IsBuilt = [&](StringRef Place) {
    static const Regex Enters("(^|[ \t@(;])cd ([^ \t\r;&]+)");
    bool IsEntered = false;
    return any_of(Lines, [&](StringRef Line) {
      return any_of(commandsOf(Line), [&](StringRef Command) {
        if (SmallVector<StringRef> Found; Enters.match(Command, &Found))
          IsEntered = Found[2].rtrim('/') == Place;
        return runsCompiler(Command) &&
               (IsEntered ||
                Command.contains(
                    (" " + Place + (isCudaSource(Place) ? "" : "/")).str()));
      });
    });
  };
  const StringRef Home = path::parent_path(File);
  for (StringRef Line : Lines)
    for (StringRef Command : commandsOf(Line)) {
      SmallVector<StringRef> Found;
      if ((Command.contains(" - ") || Command.rtrim().ends_with(" -")) &&
          runsCompiler(Command) && Names(Command, File))
        return true;
      if (Command.contains('>') && Filter.match(Command, &Found) &&
          isCudaSource(Found[3]) && Names(Found[2], File) &&
          path::parent_path(resolvePath(Found[3], Folder)) != Home)
        return true;
      // A link's target is spelled from the link's own folder.
      if (!Copy.match(Command, &Found) ||
          (Found[1] == "ln" ? findEntry(Found[2], File, Folder, false).empty()
                            : !Names(Found[2], File)) ||
          Script.contains(path::filename(Header)) || Script.contains("*.cuh") ||
          Names(Found[2], Header))
        continue;
      const StringRef Place = Found[3].rtrim('/');
      const std::string Target = resolvePath(Place, Folder);
      if ((isCudaSource(Place) ? path::parent_path(Target)
                               : StringRef(Target)) != Home &&
          IsBuilt(Place))
        return true;
    }
  return false;
}

} // namespace launchfix
