// The front end's one entry point: source files in, one extract per file out.
//
// Each file is parsed in a process of its own, so a crash or a hang costs only
// that file. What leaves the parse is a string, which is also what is cached.

#ifndef LAUNCHFIX_FRONTEND_PARSEFILES_H
#define LAUNCHFIX_FRONTEND_PARSEFILES_H

#include "Limits/Budget.h"
#include "Project/ProjectFlags.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace launchfix {

class Extractor;

struct ParseOptions : FlagOptions {
  /// The repository root, absolute.
  std::string Root;
  /// --cuda-path: a toolkit, "none", or empty to search for one.
  std::string CudaPath;
  /// 0 for one job per core.
  unsigned Jobs = 0;
  bool UseCache = true;
  /// What pays for loading a file. Another build or a patched text must cost
  /// only the fixes if it is too much.
  Budget::Stage Payer = Budget::Loading;
};

/// An error if --cuda-path, -p or a limit in the environment cannot be used.
llvm::Error checkOptions(FileSystem &FS, const ParseOptions &Options);

struct ParsedFile {
  std::string Path;
  /// What the Extractor returned; empty if there is a Failure.
  std::string Extract;
  /// Why the file could not be parsed at all, and what would mend that.
  std::string Failure;
};

using MakeExtractor = std::function<std::unique_ptr<Extractor>()>;

/// Parses each of Files (absolute paths; a header is parsed as a main file).
/// The results are in the order of Files.
std::vector<ParsedFile> parseFiles(FileSystem &FS,
                                   llvm::ArrayRef<std::string> Files,
                                   const ParseOptions &Options,
                                   const MakeExtractor &Make);

} // namespace launchfix

#endif
