#include "Rules/Rule.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

llvm::ArrayRef<RuleInfo> allRules() {
  constexpr bool Bug = true, Slow = false, Off = false, On = true, Limit = true;
  static constexpr RuleInfo Rules[] = {
      {Rule::SingleThreadBlock, "single-thread-block",
       "Many blocks of one thread"},
      {Rule::PartialWarp, "partial-warp",
       "Threads per block that are not a multiple of 32"},
      {Rule::SmallBlock, "small-block", "One warp per block, with much work"},
      {Rule::SingleBlock, "single-block",
       "One block for parallel work that is large or of unknown size"},
      {Rule::FixedGrid, "fixed-grid",
       "A hard-coded grid under a grid-stride loop"},
      {Rule::UnderfilledGrid, "underfilled-grid",
       "Heavy items in too few blocks to reach every multiprocessor"},
      {Rule::ExcessThreads, "excess-threads",
       "Many times more threads than items"},
      {Rule::UncoalescedIndex, "uncoalesced-index",
       "Warps that lie across the rows of memory"},
      {Rule::HardCodedBlock, "hard-coded-block",
       "Any other constant block size", Slow, Off},
      {Rule::LowOccupancy, "low-occupancy",
       "Another block size would at least double the occupancy"},
      {Rule::InvalidLaunch, "invalid-launch", "A shape that the device refuses",
       Bug},
      {Rule::SwappedArguments, "swapped-arguments",
       "The block size where the grid belongs", Bug},
      {Rule::TruncatedGrid, "truncated-grid",
       "A block count that is rounded down", Bug},
      {Rule::UncoveredWork, "uncovered-work",
       "A launch smaller than the guarded range", Bug},
      {Rule::StaleHelperCall, "stale-helper-call",
       "A call to launchfix.cuh that no longer fits its kernel", Bug},
      {Rule::CrossedAxes, "crossed-axes",
       "A grid whose x and y are made from each other's bounds", Bug},
      {Rule::UnguardedTail, "unguarded-tail",
       "Threads that run past the end of an array", Bug},
      {Rule::SharedSize, "shared-size",
       "Dynamic shared memory that is missing, too small or too large", Bug},
      {Rule::ReductionBlock, "reduction-block",
       "A halving tree on a block that may not be a power of two", Bug},
      {Rule::DefaultStream, "default-stream",
       "A launch on the default stream amid work on another", Bug},
      {Rule::NarrowIndex, "narrow-index", "A 32-bit index that overflows", Bug,
       On, Limit},
      {Rule::GridLimit, "grid-limit",
       "A grid whose y or z passes 65535 at some size", Bug, Off, Limit},
      {Rule::BlockLimit, "block-limit",
       "A block that follows a run-time size past its limit", Bug, Off, Limit},
      {Rule::EmptyGrid, "empty-grid", "A grid of no blocks on empty input", Bug,
       Off, Limit},
      {Rule::UncheckedLaunch, "unchecked-launch",
       "A launch whose failure nothing would notice", Bug, Off},
  };
  return Rules;
}

const RuleInfo &info(Rule Id) {
  const auto *Found = llvm::find_if(
      allRules(), [&](const RuleInfo &Each) { return Each.Id == Id; });
  assert(Found != allRules().end() && "each rule has a row");
  return *Found;
}

std::optional<Rule> ruleNamed(llvm::StringRef Name) {
  for (const RuleInfo &Info : allRules())
    if (Info.Name == Name)
      return Info.Id;
  return std::nullopt;
}

RuleSet defaultRules() {
  RuleSet Rules;
  for (const RuleInfo &Info : allRules())
    if (Info.IsDefault)
      Rules.insert(Info.Id);
  return Rules;
}

} // namespace launchfix
