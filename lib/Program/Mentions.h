// How a file speaks of a function's name, as far as its tokens show.

#ifndef LAUNCHFIX_PROGRAM_MENTIONS_H
#define LAUNCHFIX_PROGRAM_MENTIONS_H

#include "Project/Repository.h"

namespace launchfix {

struct Mentions {
  Mentions(Repository &Files, llvm::StringRef File, llvm::StringRef Name);

  /// Each time that the name is a token, but for a member after `.`.
  std::vector<Span> Words;
  /// The first that is launched.
  Span Launch;
  /// Those that may define it, with the help of a macro or without.
  std::vector<Span> MayDefine;
  bool HasPrototype = false, HasDefinition = false;
  /// Whether every build of the file defines a kernel of this name.
  bool HasOwnKernel = false;
  /// Whether some word may declare a function that another file defines.
  bool MayImport = false;
  /// Whether some word is no prototype, and cannot be a definition.
  bool Uses = false;
};

/// Whether User, which knows Name only by a prototype, is never linked with the
/// definition in Definer. No build is read, so this rests on two signs: both
/// have a `main`; or User has a nearer definition, and Definer a nearer use.
bool areSeparatePrograms(Repository &Files, const std::string &User,
                         const std::string &Definer, llvm::StringRef Name);

} // namespace launchfix

#endif
