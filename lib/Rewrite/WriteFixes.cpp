#include "Rewrite/WriteFixes.h"

using namespace llvm;

namespace launchfix {

static bool touches(const Patch &Whole, const WriteFailures &Failures) {
  return any_of(Whole.Helpers,
                [&](StringRef File) { return Failures.count(File); }) ||
         any_of(Whole.Edits, [&](const Edit &Each) {
           return Failures.count(Each.Range.File);
         });
}

Expected<Written> writeFixes(ArrayRef<Patch> Patches, std::set<size_t> Chosen,
                             StringRef Root, sys::TimePoint<> Started,
                             SourceFiles &Sources) {
  Written Result{std::move(Chosen)};
  while (!Result.Fixes.empty()) {
    auto Changes = mergePatches(Patches, Result.Fixes, Sources);
    if (!Changes)
      return Changes.takeError();
    WriteFailures Failures = replaceFiles(*Changes, Root, Started);
    if (Failures.empty()) {
      Result.Changes = std::move(*Changes);
      break;
    }
    [[maybe_unused]] size_t Before = Result.Fixes.size();
    for (auto It = Result.Fixes.begin(); It != Result.Fixes.end();)
      It = touches(Patches[*It], Failures) ? Result.Fixes.erase(It)
                                           : std::next(It);
    assert(Result.Fixes.size() < Before && "a failure in a file of no fix");
    Result.Failures.merge(Failures);
  }
  return Result;
}

} // namespace launchfix
