// Nearly all of a parse is spent in headers that are not the user's. They are
// precompiled in two layers, which files and projects share:
//
//   the prelude, which every file gets  ->  the libraries that this one
//   includes
//
// A layer is used only as far as it means what the headers would have meant in
// their own place, given the file's macros and include folders.

#ifndef LAUNCHFIX_FRONTEND_PREAMBLE_H
#define LAUNCHFIX_FRONTEND_PREAMBLE_H

#include "Frontend/Cache.h"
#include "Frontend/Toolchain.h"
#include "Project/ParseJob.h"
#include "llvm/ADT/StringSet.h"

namespace launchfix {

struct Preamble {
  /// The precompiled headers; each is empty where it cannot be used.
  std::string Prelude;
  std::string Libraries;
  /// What both, and the choice of them, rest on.
  std::string PackedInputs;
  /// The macros that Libraries tests or expands.
  llvm::StringSet<> Tested;
};

Preamble preparePreamble(FileSystem &FS, const ParseJob &Job,
                         const Toolchain &Tools, Cache &Store);

} // namespace launchfix

#endif
