#include "Settings/Settings.h"
#include "Rewrite/FindHelper.h"
#include "Settings/Mistakes.h"
#include "Settings/ReadSettings.h"
#include "Source/RelativePaths.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::sys;

namespace launchfix {

Settings Settings::overriddenBy(const Settings &Later) const {
  Settings Both = *this;
  set_union(Both.Select, Later.Select);
  set_subtract(Both.Ignore, Later.Select);
  set_union(Both.Ignore, Later.Ignore);
  if (Later.Form)
    Both.Form = Later.Form;
  if (!Later.Header.empty())
    Both.Header = Later.Header;
  append_range(Both.Flags, Later.Flags);
  return Both;
}

RuleSet Settings::enabledRules() const {
  RuleSet Rules = defaultRules();
  set_union(Rules, Select);
  return set_difference(Rules, Ignore);
}

std::string resolveHeader(FileSystem &FS, StringRef Value, StringRef Folder) {
  std::string Path = resolvePath(Value, Folder);
  bool IsFolder = isFolder(FS, Path) || Value.ends_with("/") ||
                  (!path::has_extension(Path) && !FS.exists(Path));
  return IsFolder ? resolvePath(HelperName, Path) : Path;
}

const Configuration &Configurations::inFolder(StringRef Folder) {
  if (auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return Known->second;

  Configuration Here;
  if (StringRef Parent = path::parent_path(Folder); !Parent.empty()) {
    // What is outside a repository has no say in it, unless it is a submodule.
    if (!isFolder(*FS, joinPath(Folder, ".git")))
      Here = inFolder(Parent);
    Here.IsExcluded |= Here.Excluded.ignores(Folder, /*IsFolder=*/true);
  }
  std::string File = joinPath(Folder, ".launchfix.yaml");
  if (!Here.IsExcluded && FS->exists(File))
    if (Error Mistake =
            readConfiguration(*FS, File, Here.Excluded).moveInto(Here.Chosen))
      Mistakes.push_back(toString(std::move(Mistake)));
  return ByFolder[Folder] = std::move(Here);
}

const Settings &Configurations::settingsFor(StringRef File) {
  return inFolder(path::parent_path(File)).Chosen;
}

bool Configurations::excludes(StringRef File) {
  const Configuration &Here = inFolder(path::parent_path(File));
  return Here.IsExcluded || Here.Excluded.ignores(File, /*IsFolder=*/false);
}

Error Configurations::takeError() {
  return errorsFrom(std::exchange(Mistakes, {}));
}

} // namespace launchfix
