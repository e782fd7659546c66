#include "Rules/Hazards.h"

namespace launchfix {

std::vector<Hazard> findHazards(const Instance &Launch, const RuleSet &Enabled,
                                const RuleSet &Selected, SourceFiles &Sources) {
  Arrivals Ways(Launch, Sources);
  std::vector<Hazard> Found;
  auto Try = [&](Rule Id, llvm::ArrayRef<Arrival *> Among,
                 llvm::function_ref<MaybeHazard(Arrival &)> Check) {
    if (Enabled.count(Id))
      for (Arrival *On : Among)
        if (MaybeHazard New = Check(*On)) {
          New->Id = Id;
          New->Root = On->Values.Stack.front();
          Found.push_back(std::move(*New));
          return true;
        }
    return false;
  };
  auto WithKernel = [](std::vector<Arrival *> Among) {
    llvm::erase_if(Among, [](Arrival *On) { return !On->seesKernel(); });
    return Among;
  };

  Try(Rule::DefaultStream, Ways.Outermost, checkDefaultStream);
  Try(Rule::UncheckedLaunch, Ways.Outermost, checkUncheckedLaunch);
  // The helper sees to the shape.
  if (Launch.usesHelper())
    return Found;

  const std::vector<Arrival *> Seen = WithKernel(Ways.Outermost);
  std::map<const Function *, Mapping> Shapes;
  auto ShapeOf = [&](const Arrival &On) -> const Mapping & {
    auto [It, IsNew] = Shapes.try_emplace(On.Launch.Kernel);
    if (IsNew)
      It->second = findMapping(Launch.Kernel ? Launch : On.Launch);
    return It->second;
  };
  if (!Try(Rule::CrossedAxes, Seen,
           [&](Arrival &On) { return checkCrossedAxes(On, ShapeOf(On)); }))
    Try(Rule::UncoveredWork, Seen,
        [&](Arrival &On) { return checkShortGrid(On, ShapeOf(On)); });
  Try(Rule::UnguardedTail, Seen, checkUnguardedTail);
  Try(Rule::SharedSize, Seen, [&](Arrival &On) {
    return checkSharedSize(On,
                           /*TakesAnySize=*/Enabled.count(Rule::BlockLimit));
  });
  Try(Rule::ReductionBlock, Seen, checkReductionBlock);
  const bool TakesAnySize = Selected.count(Rule::NarrowIndex);
  Try(Rule::NarrowIndex, TakesAnySize ? WithKernel(Ways.Exposed) : Seen,
      [&](Arrival &On) {
        return checkNarrowIndex(On, TakesAnySize ? Sizes::Huge : Sizes::Known);
      });

  Try(Rule::InvalidLaunch, Ways.Outermost, checkCallersSizes);
  Try(Rule::GridLimit, Ways.Exposed, checkGridLimit);
  Try(Rule::BlockLimit, Ways.Exposed, checkBlockLimit);
  Try(Rule::EmptyGrid, Ways.Exposed, checkEmptyGrid);
  return Found;
}

} // namespace launchfix
