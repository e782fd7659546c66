#include "Builds/Targets.h"
#include "Builds/DeviceNames.h"

namespace launchfix {

bool isTargetWord(llvm::StringRef Word) {
  return isTargetCondition(Word) ||
         llvm::is_contained(
             {"NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET"}, Word);
}

Objection addTargets(std::vector<Build> &Builds, const Slice &Code,
                     const Span &Launch) {
  const std::vector<llvm::StringRef> Words = Code.words();
  if (llvm::none_of(Words, isTargetWord))
    return std::nullopt;
  const std::string Always = "NV_ANY_TARGET", Never = "NV_NO_TARGET";
  std::vector<Build> Sides = Builds;
  Sides.emplace_back();
  for (Build &Each : Sides)
    Each.insert({{"NV_IS_DEVICE", Always}, {"NV_IS_HOST", Never}});

  // Of a condition on the architecture, the host's side has the false case.
  for (llvm::StringRef Word : Words)
    if (isTargetCondition(Word) && Word.contains("_SM_") &&
        Sides.size() <= MaxBuilds)
      for (Build Each : std::vector<Build>(Sides)) {
        Each[Word.str()] = Always;
        Sides.push_back(std::move(Each));
      }
  llvm::append_range(Builds, Sides);
  if (Builds.size() > MaxBuilds)
    return Refusal{"too many builds and architectures bear on this launch to "
                   "parse them all",
                   Launch};
  return std::nullopt;
}

} // namespace launchfix
