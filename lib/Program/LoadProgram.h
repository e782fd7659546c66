// Parses the files that the user named, and whatever else in the repository
// bears on their launches, and joins the results.

#ifndef LAUNCHFIX_PROGRAM_LOADPROGRAM_H
#define LAUNCHFIX_PROGRAM_LOADPROGRAM_H

#include "Frontend/ParseFiles.h"
#include "Source/SourceFiles.h"
#include <memory>

namespace launchfix {

class Program;

/// Files are as findSources returns them. Never fails: a launch that could not
/// be analysed is kept with its cause.
std::shared_ptr<Program> loadProgram(llvm::ArrayRef<std::string> Files,
                                     const ParseOptions &Options,
                                     SourceFiles &Sources);

} // namespace launchfix

#endif
