// k<<<16, 256>>>(x, 10000)

#include "Rules/Amounts.h"
#include "Rules/Checks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

/// Whether another launch nearby starts elsewhere in one of the same arrays.
static bool takesPartOfArray(const Instance &Launch) {
  for (const LaunchValues &Other : Launch.Source->Host->Launches)
    for (Sym Theirs : Other.Arguments)
      for (Sym Own : Launch.Arguments)
        if (&Other != Launch.Source->Values && Own.base() &&
            Own.base() == Theirs.base() && known(Own - Theirs) != 0)
          return true;
  return false;
}

Complaint checkUncoveredWork(const Instance &Launch, const ItemAxis &Along) {
  int64_t Missed = missedItems(Launch, Along).value_or(0);
  std::optional<int64_t> Threads = known(Launch.bind(Along.Total));
  // A kernel that takes an offset is launched for a part of its range.
  // One item too many is a guard with `<=` for `<`, and the launch is right.
  if (Missed <= 1 || !Threads || roundsDown(Launch, Along) ||
      !known(Along.Items->First) || takesPartOfArray(Launch))
    return std::nullopt;
  constexpr const char *Axes[] = {"", " along y", " along z"};
  return llvm::formatv(
      "{0} thread{1}{4} for {2} items, so the last {3} are "
      "never processed; size the grid from the number of items",
      *Threads, Threads == 1 ? "" : "s", *Threads + Missed, Missed,
      Axes[Along.Dimension]);
}

} // namespace launchfix
