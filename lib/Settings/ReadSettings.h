// Reads one .launchfix.yaml, and names the place of the first mistake in it.

#ifndef LAUNCHFIX_SETTINGS_READSETTINGS_H
#define LAUNCHFIX_SETTINGS_READSETTINGS_H

#include "Settings/Settings.h"

namespace launchfix {

/// File is absolute. Its `exclude` patterns are added to Excluded.
llvm::Expected<Settings> readConfiguration(FileSystem &FS, llvm::StringRef File,
                                           IgnoreRules &Excluded);

} // namespace launchfix

#endif
