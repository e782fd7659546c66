// The files that may give a compiler its flags. They have no one syntax, and
// are only searched, never run.

#ifndef LAUNCHFIX_PROJECT_SCRIPTS_H
#define LAUNCHFIX_PROJECT_SCRIPTS_H

#include "Source/SourceFiles.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace launchfix {

/// Two files that a whole Repository makes up. The first includes each script.
/// The second includes what any of them forces in, and so does every source.
constexpr llvm::StringLiteral AllScripts = "<scripts>",
                              CommandLine = "<command line>";

/// What follows the name of a generated header in that of its template.
constexpr llvm::StringLiteral TemplateSuffixes[] = {".in", ".cmake",
                                                    ".cmake.in", ".cmakein"};

/// Whether a file that is named like prose or data holds flags, as
/// CMakeLists.txt and compile_commands.json do.
bool holdsFlags(llvm::StringRef File, SourceFiles &Sources);

/// The names, without folders, of the files that a script may put ahead of a
/// source, with `-include` or as a precompiled header.
std::vector<llvm::StringRef> forcedNames(llvm::StringRef Script);

/// With the lines that a backslash joins to it, from Offset on.
llvm::StringRef restOfLine(llvm::StringRef Script, size_t Offset);

/// Whether a value in a script is written out, so that it can be no other.
inline bool isWrittenOut(llvm::StringRef Value) {
  return Value.find_first_of("$%{@`") == Value.npos &&
         !Value.trim("\"'+ \t\r").empty();
}

} // namespace launchfix

#endif
