#include "SourceArguments.h"

using namespace llvm;

namespace launchfix {

SourceArguments::SourceArguments(int &argc, const char **argv, StringRef Usage)
    : Paths(cl::Positional, cl::desc(Usage)) {
  const char **End = argv + argc;
  const char **Dashes = std::find(argv, End, StringRef("--"));
  if (Dashes != End)
    Flags.assign(Dashes + 1, End);
  argc = Dashes - argv;
}

InspectionOptions SourceArguments::options() const {
  InspectionOptions Result;
  Result.Paths.assign(Paths.begin(), Paths.end());
  Result.Parse.BuildPath = BuildPath;
  Result.Parse.CudaPath = CudaPath;
  Result.Parse.Jobs = Jobs;
  Result.Parse.UseCache = !NoCache;
  Result.Overrides.Flags = Flags;
  return Result;
}

} // namespace launchfix
