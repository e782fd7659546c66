// Builds one precompiled header, or finds it in the cache, with a record of how
// it could clash with a file that starts from it.

#ifndef LAUNCHFIX_FRONTEND_PRECOMPILE_H
#define LAUNCHFIX_FRONTEND_PRECOMPILE_H

#include "Frontend/Cache.h"
#include "Frontend/Toolchain.h"
#include "Project/CompileFlags.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

struct Precompiled {
  std::string Path;
  /// Of this layer and the one below.
  std::string PackedInputs;
  /// Of this layer alone: the macros that it tests or expands, those that it
  /// defines or undefines, and the headers that it asks for.
  llvm::StringSet<> Reads;
  llvm::StringSet<> Writes;
  llvm::StringSet<> Includes;
};

/// Headers on top of Below or, where that is null, the prelude. None if they
/// have errors or the cache cannot take them.
std::optional<Precompiled> precompile(FileSystem &FS,
                                      llvm::ArrayRef<std::string> Headers,
                                      const Precompiled *Below,
                                      const CompileFlags &Flags,
                                      const Toolchain &Tools, Cache &Store);

} // namespace launchfix

#endif
