// cudaMemsetAsync(x, 0, bytes, stream);
// k<<<grid, block>>>(x);

#include "Rules/Hazards.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {
namespace {

/// A copy, a fill or a launch that is put into a stream.
struct Work {
  Sym Stream;
  llvm::ArrayRef<Sym> Arguments, Path;
  Span Where;
  /// The host's calls that lie between it and the launch in question.
  size_t From, To;
};

} // namespace

static std::vector<Work> findOtherWork(const Arrival &On) {
  const size_t Own = On.Values.CallsBefore;
  std::vector<Work> All;
  for (auto [Index, Call] : llvm::enumerate(On.Host.Calls))
    if (Call.Name.starts_with("cudaMem") && Call.Name.ends_with("Async") &&
        !Call.Name.contains("Prefetch") && !Call.Arguments.empty())
      All.push_back({Call.Arguments.back(),
                     llvm::ArrayRef(Call.Arguments).drop_back(), Call.Path,
                     Call.Where, std::min(Index, Own), std::max(Index, Own)});
  for (const LaunchValues &Other : On.Host.Launches)
    All.push_back({Other.Stream.believed(), Other.Arguments, Other.Path,
                   On.Launch.Source->In->Sites[Other.Site].Where,
                   std::min(Other.CallsBefore, Own),
                   std::max(Other.CallsBefore, Own)});
  return All;
}

static bool mayWait(const HostCall &Call) {
  return Call.Name.empty() || Call.Name.contains("Synchronize") ||
         Call.Name.contains("Wait") || Call.Name.contains("Query") ||
         Call.Name == "cudaFree";
}

/// The default stream waits for those that cudaStreamCreate makes, and they for
/// it, unless each thread is compiled to have a default stream of its own.
static bool isBlocking(const Arrival &On, Sym Stream) {
  auto MadeBy = [&](Atom A) -> const Origin * {
    const Origin *From = On.Host.originOf(A);
    return From && From->Source && From->Source->Is == Op::Library &&
                   From->Source->Text.starts_with("cudaStreamCreate")
               ? From
               : nullptr;
  };
  if (Atom Made = On.Host.findSource(Stream, MadeBy))
    return MadeBy(Made)->Source->Text == "cudaStreamCreate" ||
           On.Sources.text(MadeBy(Made)->Where).contains("cudaStreamDefault");
  llvm::StringRef File = On.Sources.text(On.Launch.site().Where.File);
  return File.contains("cudaStreamCreate") &&
         !File.contains("cudaStreamNonBlocking");
}

MaybeHazard checkDefaultStream(Arrival &On) {
  if (known(On.Values.Stream) != 0)
    return std::nullopt;
  auto IsOwnArray = [&](Sym Theirs) {
    Atom Array = Theirs.believed().base();
    return Array && llvm::any_of(On.Launch.Arguments,
                                 [&](Sym Own) { return Own.base() == Array; });
  };
  auto Excludes = [&](Sym Condition) {
    return llvm::is_contained(On.Values.Path, negation(Condition));
  };
  for (const Work &Other : findOtherWork(On)) {
    // A launch under `if (stream == 0)` leaves nothing out.
    auto TestsStream = [&](Sym Condition) {
      return Condition.believed().mentions(Other.Stream.atom());
    };
    // What computes an argument, such as a getter, is not there to wait.
    auto Waits = [&](const HostCall &Call) {
      return mayWait(Call) && !Other.Where.contains(Call.Where) &&
             !On.Launch.site().Where.contains(Call.Where);
    };
    if (known(Other.Stream) || llvm::none_of(Other.Arguments, IsOwnArray) ||
        llvm::any_of(Other.Path, Excludes) ||
        llvm::any_of(On.Values.Path, TestsStream) ||
        llvm::any_of(llvm::ArrayRef(On.Host.Calls)
                         .slice(Other.From, Other.To - Other.From),
                     Waits) ||
        isBlocking(On, Other.Stream) || !On.Values.Switched.empty())
      continue;
    return Hazard{
        llvm::formatv("the launch is on the default stream, and nothing orders "
                      "it with the work on the same array on {0}, which is on "
                      "another; pass that stream to the launch",
                      On.lineOf(Other.Where)),
        0, Other.Stream};
  }
  return std::nullopt;
}

} // namespace launchfix
