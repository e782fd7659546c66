// .launchfix.yaml: the nearest one at or above a file governs it.

#ifndef LAUNCHFIX_SETTINGS_SETTINGS_H
#define LAUNCHFIX_SETTINGS_SETTINGS_H

#include "Project/IgnoreRules.h"
#include "Rules/Rule.h"
#include "Source/FileSystem.h"
#include "Transform/Strategy.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace launchfix {

/// What a configuration file and the command line can both say.
struct Settings {
  RuleSet Select;
  RuleSet Ignore;
  std::optional<Strategy> Form;
  /// Absolute; empty for the nearest copy.
  std::string Header;
  /// With absolute paths, if they come from a file.
  std::vector<std::string> Flags;

  /// These settings, except where Later says otherwise.
  Settings overriddenBy(const Settings &Later) const;
  RuleSet enabledRules() const;
};

/// The helper's path, given the value of `header`, which may name its folder.
std::string resolveHeader(FileSystem &FS, llvm::StringRef Value,
                          llvm::StringRef Folder);

struct Configuration {
  Settings Chosen;
  /// From this file and from those above it.
  IgnoreRules Excluded;
  /// Whether the whole folder is.
  bool IsExcluded = false;
};

/// Reads each configuration file once, when a file under it is asked about.
class Configurations {
public:
  explicit Configurations(FileSystem &FS) : FS(&FS) {}

  const Settings &settingsFor(llvm::StringRef File);
  bool excludes(llvm::StringRef File);

  /// The mistakes in the files read so far.
  llvm::Error takeError();

private:
  const Configuration &inFolder(llvm::StringRef Folder);

  FileSystem *FS;
  llvm::StringMap<Configuration> ByFolder;
  std::vector<std::string> Mistakes;
};

} // namespace launchfix

#endif
