#include "TuningCommand.h"
#include "Commands/Tuning.h"
#include "Subcommand.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace launchfix {

int runTuning(int argc, const char **argv) {
  cl::opt<std::string> Path(cl::Positional, cl::desc("[FILE]"));
  if (!parseArguments(
          argc, argv,
          "Print what running a program with LAUNCHFIX_TUNE=1 has found.\n"
          "FILE is $LAUNCHFIX_TUNE_FILE or launchfix.tuning by default.\n"))
    return ExitError;
  if (Path.empty())
    Path = sys::Process::GetEnv("LAUNCHFIX_TUNE_FILE").value_or("");
  if (Path.empty())
    Path = "launchfix.tuning";

  if (Error Wrong = printTuning(*vfs::getRealFileSystem(), Path))
    return fail(std::move(Wrong));
  return ExitClean;
}

} // namespace launchfix
