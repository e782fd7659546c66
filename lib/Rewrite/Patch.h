// From the plan's fixes to files on disk:
//   Fix -> Patch (with its #include and helper) -> FileChange -> diff, or write

#ifndef LAUNCHFIX_REWRITE_PATCH_H
#define LAUNCHFIX_REWRITE_PATCH_H

#include "Emit/Fix.h"
#include "Project/CompileFlags.h"
#include "Source/Refusal.h"
#include "Source/SourceFiles.h"
#include <functional>
#include <set>

namespace launchfix {

/// A fix with all that it needs to compile.
struct Patch {
  std::vector<Edit> Edits;
  /// Where launchfix.cuh must be written, because it is missing or older.
  std::vector<llvm::StringRef> Helpers;
  /// Why the helper has no place, so that the fix cannot be applied.
  Objection Obstacle;
  /// What is left for the user to do once it is applied.
  std::vector<std::string> Reminders;
};

/// What patching has to know of the project. Paths are absolute.
struct ProjectLayout {
  std::function<std::string(llvm::StringRef File)> RootOf;
  /// The helper that File is to include; empty for the nearest.
  std::function<std::string(llvm::StringRef File)> HeaderFor =
      [](llvm::StringRef) { return std::string(); };
  /// What is known of the flags that File is built with.
  std::function<CompileFlags(llvm::StringRef File)> FlagsOf =
      [](llvm::StringRef) { return CompileFlags(); };
  /// No helper is written on behalf of a file that may not be edited.
  std::function<bool(llvm::StringRef File)> MayEdit = [](llvm::StringRef) {
    return true;
  };
  /// Whether a source in C or Fortran includes File.
  std::function<bool(llvm::StringRef File)> ServesOtherLanguage =
      [](llvm::StringRef) { return false; };
  /// The files that may include those being fixed.
  std::vector<std::string> Includers;
  /// For a file, the folders from which a symbolic link leads to it. A compiler
  /// that is given the link looks for the helper from there.
  llvm::StringMap<std::vector<std::string>> LinkFolders;
  /// Only the fixes that are applied decide where a new helper goes.
  bool AppliesUnsafeFixes = false;
};

/// One patch for each of Fixes.
std::vector<Patch> makePatches(llvm::ArrayRef<Fix> Fixes,
                               const ProjectLayout &Project,
                               SourceFiles &Sources);

/// Writes the copies of the helper that Files include, if missing or older.
Patch restoreHelpers(llvm::ArrayRef<std::string> Files,
                     const ProjectLayout &Project, SourceFiles &Sources);

} // namespace launchfix

#endif
