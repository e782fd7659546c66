// Which files to look at and how to parse them: the part of the command line
// that every subcommand that reads CUDA source has in common.

#ifndef LAUNCHFIX_TOOL_SOURCEARGUMENTS_H
#define LAUNCHFIX_TOOL_SOURCEARGUMENTS_H

#include "Driver/InspectionOptions.h"
#include "llvm/Support/CommandLine.h"

namespace launchfix {

/// <file or folder>... -p -j --cuda-path --no-cache [-- <compiler flags>]
class SourceArguments {
public:
  /// Takes `--` and what follows off the command line, by lowering argc. Do
  /// that before parseArguments.
  SourceArguments(
      int &argc, const char **argv,
      llvm::StringRef Usage = "<file or folder>... [-- <compiler flags>]");

  /// After parseArguments.
  InspectionOptions options() const;

private:
  std::vector<std::string> Flags;
  llvm::cl::list<std::string> Paths;
  llvm::cl::opt<std::string> BuildPath{
      "p", llvm::cl::value_desc("folder"),
      llvm::cl::desc("The folder of compile_commands.json")};
  llvm::cl::opt<unsigned> Jobs{
      "j", llvm::cl::Prefix, llvm::cl::value_desc("jobs"),
      llvm::cl::desc("Files to parse at once (default: one per core)")};
  llvm::cl::opt<std::string> CudaPath{
      "cuda-path", llvm::cl::value_desc("folder"),
      llvm::cl::desc("The CUDA toolkit, or 'none' to parse without one")};
  llvm::cl::opt<bool> NoCache{
      "no-cache", llvm::cl::desc("Neither read nor write the cache")};
};

} // namespace launchfix

#endif
