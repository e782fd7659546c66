#include "Driver/ChooseFixes.h"

namespace launchfix {

std::vector<Patch> preparePatches(Plan &Result, const ProjectLayout &Project,
                                  SourceFiles &Sources) {
  std::vector<Patch> Patches = makePatches(Result.Fixes, Project, Sources);
  for (Verdict &Launch : Result.Verdicts)
    if (Launch.FixIndex && Patches[*Launch.FixIndex].Obstacle) {
      Launch.Refused = Patches[*Launch.FixIndex].Obstacle;
      Launch.FixIndex.reset();
    }
  return Patches;
}

std::set<size_t> chooseFixes(const Plan &Result, bool AllowUnsafe) {
  std::set<size_t> Chosen;
  for (const Verdict &Launch : Result.Verdicts)
    if (Launch.State == Status::Reported && Launch.FixIndex &&
        (AllowUnsafe || Result.Fixes[*Launch.FixIndex].isSafe()))
      Chosen.insert(*Launch.FixIndex);
  return Chosen;
}

} // namespace launchfix
