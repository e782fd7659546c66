#include "LintCommand.h"
#include "LintArguments.h"
#include "Subcommand.h"

using namespace llvm;

namespace launchfix {
namespace {

void chooseColours(Colour When) {
  for (raw_fd_ostream *Stream : {&outs(), &errs()})
    Stream->enable_colors(When == Colour::Auto
                              ? Stream->has_colors() && !std::getenv("NO_COLOR")
                              : When == Colour::Always);
}

} // namespace

int runLint(int argc, const char **argv) {
  std::optional<LintArguments> Given = readLintArguments(argc, argv);
  if (!Given)
    return ExitError;
  chooseColours(Given->Colours);

  return lint(*vfs::getRealFileSystem(), Given->Lint);
}

} // namespace launchfix
