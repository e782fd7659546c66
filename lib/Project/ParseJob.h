// All that is decided about a file before it is parsed.

#ifndef LAUNCHFIX_PROJECT_PARSEJOB_H
#define LAUNCHFIX_PROJECT_PARSEJOB_H

#include "Project/CompileFlags.h"
#include <map>
#include <set>

namespace launchfix {

/// A header that no flag leads to, found by searching the repository.
struct FoundHeader {
  std::string Path;
  /// A different file that is about as likely to be meant; usually empty.
  std::string Rival;
};

/// The library headers that a file is certain to include before its own code,
/// directly or through the user's headers. They are read ahead, precompiled.
struct Libraries {
  std::vector<std::string> Headers;

  /// A macro that the user's directives name ahead of some of Headers.
  struct Mention {
    std::string Name;
    bool Defines;
    size_t HeadersBefore;
  };
  std::vector<Mention> Mentions;

  /// Whether reading ahead passes declarations, or other library headers.
  bool Reorders = false;
};

struct ParseJob {
  std::string File;
  CompileFlags Flags;
  /// By the name in the #include line.
  std::map<std::string, FoundHeader> Found;
  /// The names that lead to a header, and those that lead nowhere.
  std::set<std::string> Present, Missing;
  /// A pipe or a device that an #include may lead to.
  std::string Endless;
  Libraries Ahead;
  /// A hash of each of the user's files that an #include may lead to, and of
  /// File.
  std::vector<uint64_t> TextHashes;
};

} // namespace launchfix

#endif
