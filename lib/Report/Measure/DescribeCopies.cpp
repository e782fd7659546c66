#include "Report/Measure/DescribeCopies.h"
#include "Report/Quantities.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace launchfix {
namespace {

std::string copies(uint64_t Count) { return counted(Count, "copy", "copies"); }

std::string amountOf(const Copies &Back) {
  return formatv("{0} in {1}", byteSize(Back.Bytes), copies(Back.count()));
}

void addBlindSpots(const Copies &One, const Copies &Other,
                   std::vector<std::string> &Notes) {
  std::set<StringRef> Ways(One.Unseen.begin(), One.Unseen.end());
  Ways.insert(Other.Unseen.begin(), Other.Unseen.end());
  for (StringRef Way : Ways)
    Notes.push_back(formatv(
        "Not seen: {0}.",
        StringSwitch<StringRef>(Way)
            .Case("managed", "what the host reads from managed memory")
            .Case("mapped", "what kernels write straight to mapped host memory")
            .Case("indirect", "copies made by a graph or in a batch")
            .Default(Way)));
}

std::string whereItDiffers(const CopiesChange &Change, const Copies &Old,
                           const Copies &New) {
  if (Old.Threads > 1 || New.Threads > 1)
    return "";
  if (Change.First == Change.Last)
    return formatv(", first in copy {0}", Change.First);
  return formatv(", first among copies {0} to {1}", Change.First, Change.Last);
}

std::string causeOf(CopiesChange::Verdict Is, const Copies &Old,
                    const Copies &New) {
  if (Is == CopiesChange::Different)
    return "Whether the program repeats its own results is not known; --runs 2 "
           "tells.";
  if (Is == CopiesChange::Unrepeatable)
    return Old.Repeats == false
               ? "The earlier program did not repeat its own results either, "
                 "so "
                 "this says nothing about the change."
               : "The program does not repeat its own results, so this says "
                 "nothing about the change. To see whether it did before, "
                 "store "
                 "the earlier program's run with --runs 2.";
  const std::string Seen =
      New.Repeats == false
          ? "The earlier program repeated its own results and this one did not"
          : "The program repeated its own results";
  return Seen + ", so the results have changed, unless those runs agreed by "
                "chance. To rule that out, store the earlier program's run "
                "with --runs 8.";
}

} // namespace

StringRef nameOf(CopiesChange::Verdict Is) {
  constexpr StringRef Names[] = {"identical", "partial",      "not-compared",
                                 "changed",   "unrepeatable", "different"};
  return Names[Is];
}

std::vector<std::string> describeCopies(const Recording &Run) {
  const Copies &Back = Run.Back;
  std::vector<std::string> Notes{"Copied back from the device: " +
                                 (Back.count() ? amountOf(Back) : "nothing") +
                                 (!Back.Repeats ? "."
                                  : *Back.Repeats
                                      ? ", the same in each run."
                                      : ", which differ from run to run.")};
  addBlindSpots(Back, Back, Notes);
  return Notes;
}

std::vector<std::string> describeCopies(const CopiesChange &Change,
                                        const Recording &Before,
                                        const Recording &After) {
  const Copies &Old = Before.Back, &New = After.Back;
  std::vector<std::string> Notes;
  if (Change.Is == CopiesChange::Identical) {
    Notes = {"What was copied back from the device is identical: " +
             amountOf(New) + "."};
  } else if (Change.Is == CopiesChange::Partial) {
    Notes = {formatv("The results were compared only in part, with no "
                     "difference in {0}.",
                     copies(Change.Same))};
  } else if (Change.differs()) {
    Notes = {"What was copied back from the device DIFFERS" +
                 whereItDiffers(Change, Old, New) + ".",
             causeOf(Change.Is, Old, New)};
    if (Before.isWhole() && After.isWhole() && amountOf(Old) != amountOf(New))
      Notes[0] +=
          formatv(" It was {0}, and is {1}.", amountOf(Old), amountOf(New));
  } else {
    Notes = {Before.isWhole() && After.isWhole()
                 ? "The results were not compared, as no copy from the device "
                   "was seen."
                 : "The results were not compared, as a run was cut short."};
  }
  addBlindSpots(Old, New, Notes);
  return Notes;
}

} // namespace launchfix
