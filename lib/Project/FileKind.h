// What a file's name says of the part that it may play in a build.

#ifndef LAUNCHFIX_PROJECT_FILEKIND_H
#define LAUNCHFIX_PROJECT_FILEKIND_H

#include "llvm/ADT/StringRef.h"

namespace launchfix {

enum class FileKind {
  /// C, C++, CUDA or HIP that a compiler may be run on.
  Source,
  Header,
  /// Prose, data, a backup or a compiler's output: code only if it is included.
  Inert,
  /// Anything else, such as a script or the template of a source.
  Other,
};

FileKind kindOf(llvm::StringRef File);
/// Whether it is a source or a header.
inline bool isCode(llvm::StringRef File) {
  return kindOf(File) == FileKind::Source || kindOf(File) == FileKind::Header;
}
/// Whether its name says that it is compiled for a GPU.
bool isCudaSource(llvm::StringRef File);

} // namespace launchfix

#endif
