// The one home of all surgery on compiler flags.
//
// Command lines for nvcc, Clang or GCC are read through an allow-list into a
// value that can only describe what the source means. No flag reaches Clang as
// it was written, so none can load a plugin or write a file.

#ifndef LAUNCHFIX_PROJECT_COMPILEFLAGS_H
#define LAUNCHFIX_PROJECT_COMPILEFLAGS_H

#include "Project/Language.h"
#include "Source/FileSystem.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace launchfix {

struct MacroFlag {
  /// What follows -D or -U.
  std::string Text;
  bool Undefines = false;
  /// nvcc applies such a macro a second time, to the preprocessed text.
  bool IsForHostCompiler = false;

  llvm::StringRef name() const {
    return llvm::StringRef(Text).substr(0, Text.find_first_of("=("));
  }
  std::string spelling() const { return (Undefines ? "-U" : "-D") + Text; }
};

struct CompileFlags {
  /// Absolute, in the order of search: -I and -iquote, then -isystem and
  /// -idirafter.
  std::vector<std::string> IncludeFolders;
  std::vector<std::string> SystemFolders;
  std::vector<MacroFlag> Macros;
  std::vector<std::string> ForcedIncludes;
  /// Never below 17, which the toolkit's libraries need.
  unsigned Standard = 17;
  bool UnsignedChar = false;
  /// The flags that give the source a meaning which no parse here has, such as
  /// -fshort-enums. A later flag on the same subject, the key, takes one back.
  std::map<std::string, std::string> Unfollowed;

  /// What a Makefile that could be read only in part may define as well: these
  /// macros, or any at all.
  std::vector<std::string> UnknownMacros;
  bool IsIncomplete = false;
  /// No flag sets this.
  Language ParsedAs = Language::Cuda;

  /// Adds what Arguments say. Their paths are relative to Folder.
  void add(FileSystem &FS, llvm::ArrayRef<std::string> Arguments,
           llvm::StringRef Folder);
};

/// Splits a command line as a shell would, without expanding anything.
std::vector<std::string> splitCommand(llvm::StringRef Command);

} // namespace launchfix

#endif
