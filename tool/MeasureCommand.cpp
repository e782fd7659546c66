#include "MeasureCommand.h"
#include "Commands/Measure.h"
#include "SourceArguments.h"
#include "Subcommand.h"

using namespace llvm;

namespace launchfix {
namespace {

struct Options {
  cl::opt<std::string> Store{"o", cl::value_desc("file"),
                             cl::desc("Store the run")};
  cl::opt<std::string> Against{"against", cl::value_desc("file"),
                               cl::desc("Compare it with an earlier run")};
  cl::opt<std::string> Stored{
      "profile", cl::value_desc("file"),
      cl::desc("Report a stored run, instead of running a command")};
  cl::opt<double> Seconds{"seconds", cl::value_desc("limit"),
                          cl::desc("End the command after this long")};
  cl::opt<unsigned> Runs{
      "runs", cl::value_desc("count"),
      cl::desc("Run it this often, to learn whether it repeats its results")};
  cl::opt<MeasureFormat> Output{
      "format", cl::desc("The form of the report"),
      cl::values(clEnumValN(MeasureFormat::Text, "text",
                            "For people, on standard error (default)"),
                 clEnumValN(MeasureFormat::Json, "json", "For programs"),
                 clEnumValN(MeasureFormat::Markdown, "markdown",
                            "For a pull request"))};
};

/// Empty if there is none.
StringRef mistakeIn(const MeasureOptions &Given) {
  if (Given.Stored)
    return !Given.Command.empty() || Given.Seconds || Given.Runs || Given.Store
               ? "--profile reports a stored run, so it goes with no command, "
                 "-o, --seconds or --runs"
               : "";
  if (Given.Command.empty())
    return "name the command after '--', as in: launchfix measure -- ./app";
  if (Given.Seconds && !(*Given.Seconds > 0))
    return "--seconds is more than 0";
  return Given.Runs == 0U ? "--runs is at least 1" : "";
}

} // namespace

int runMeasure(int argc, const char **argv) {
  SourceArguments Source(argc, argv,
                         "[<source file or folder>...] -- <command>");
  Options Given;
  if (!parseArguments(argc, argv,
                      "Run a command, and list its kernels by GPU time.\n"))
    return ExitError;

  InspectionOptions Asked = Source.options();
  std::vector<std::string> Command = std::exchange(Asked.Overrides.Flags, {});
  const MeasureOptions Options{std::move(Command),    std::move(Asked),
                               ifGiven(Given.Store),  ifGiven(Given.Against),
                               ifGiven(Given.Stored), ifGiven(Given.Seconds),
                               ifGiven(Given.Runs),   Given.Output};
  if (StringRef Mistake = mistakeIn(Options); !Mistake.empty())
    return fail(Mistake);
  return measure(*vfs::getRealFileSystem(), Options);
}

} // namespace launchfix
