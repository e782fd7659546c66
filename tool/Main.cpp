#include "DevicesCommand.h"
#include "ExplainCommand.h"
#include "LintCommand.h"
#include "MeasureCommand.h"
#include "OccupancyCommand.h"
#include "Subcommand.h"
#include "TuningCommand.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace launchfix;

namespace {

struct Subcommand {
  llvm::StringRef Name;
  int (*Run)(int argc, const char **argv);
  llvm::StringRef Summary;
};

constexpr Subcommand Subcommands[] = {
    {"explain", runExplain, "Describe a rule, or list them all"},
    {"measure", runMeasure, "Run a program, and list its kernels by GPU time"},
    {"occupancy", runOccupancy, "Work out how full a block size keeps a GPU"},
    {"devices", runDevices, "List this machine's GPUs and their limits"},
    {"tuning", runTuning, "Show what calibration has found"},
};

} // namespace

int main(int argc, const char **argv) {
  forgetLLVMOptions();
  std::string Help = "\nSUBCOMMANDS, each with its own --help:\n\n";
  for (const Subcommand &Command : Subcommands) {
    if (argc > 1 && argv[1] == Command.Name) {
      std::string Name = "launchfix " + Command.Name.str();
      argv[1] = Name.c_str();
      return finish(Command.Run(argc - 1, argv + 1));
    }
    Help += llvm::formatv("  {0,-11}{1}\n", Command.Name, Command.Summary);
  }
  llvm::cl::extrahelp More(Help);
  return finish(runLint(argc, argv));
}
