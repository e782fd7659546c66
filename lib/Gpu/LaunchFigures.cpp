#include "Gpu/LaunchFigures.h"
#include "Gpu/HelperPolicy.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace launchfix {
namespace {

/// The launches that Run may have come from. A profile has no line numbers, so
/// those of one kernel are told apart only by their block sizes.
std::vector<const LaunchFigures *> originsOf(const ProfiledKernel &Run,
                                             ArrayRef<LaunchFigures> Launches) {
  const KernelName Name(Run.Name);
  std::vector<const LaunchFigures *> Origins;
  for (const LaunchFigures &Launch : Launches)
    if (Launch.Kernel.mayBe(Name) &&
        (!Launch.Threads || !Run.Threads || Launch.Threads == Run.Threads))
      Origins.push_back(&Launch);
  return Origins;
}

LaunchFigures measured(LaunchFigures Launch, const ProfiledKernel &Run) {
  Launch.Measured = Run.Measured;
  if (!Launch.Threads)
    Launch.Threads = Run.Threads;
  if (!Launch.DynamicShared)
    Launch.DynamicShared = Run.DynamicShared;
  if (!Run.Registers)
    return Launch;
  if (!Launch.Needs)
    Launch.Needs = Demand{0, *Run.Registers, Run.StaticShared.value_or(0)};
  // The profiler reports no fewer than 16.
  else if (std::max<int64_t>(Launch.Needs->Registers, 16) !=
           std::max<int64_t>(*Run.Registers, 16))
    Launch.Notes.push_back(
        formatv("the profiled build has {0} registers", *Run.Registers));
  return Launch;
}

} // namespace

std::optional<Demand> LaunchFigures::kernel() const {
  std::optional<Demand> Whole = Needs;
  if (Whole)
    Whole->DynamicShared += DynamicShared.value_or(0);
  return Whole;
}

std::optional<Demand> LaunchFigures::now(const Architecture &Arch) const {
  return withBlock(Threads ? BlockSource::Written : Block, Arch);
}

std::optional<Demand> LaunchFigures::withBlock(BlockSource Source,
                                               const Architecture &Arch) const {
  if (!Needs || Source == BlockSource::Unknown)
    return std::nullopt;
  if (Source == BlockSource::Written)
    return Threads ? kernel()->withThreads(*Threads) : std::optional<Demand>();
  return kernel()->withThreads(
      helperBlock(Arch, *kernel(), Source == BlockSource::HelperLight));
}

std::optional<Demand> LaunchFigures::afterFix(const Architecture &Arch) const {
  return Fix == FixKind::None ? std::nullopt : withBlock(FixedBlock, Arch);
}

std::vector<LaunchFigures> joinProfile(ArrayRef<LaunchFigures> Launches,
                                       const Profile &Measured) {
  std::vector<const ProfiledKernel *> Runs(
      make_pointer_range(Measured.Kernels).begin(),
      make_pointer_range(Measured.Kernels).end());
  llvm::sort(Runs, [](const ProfiledKernel *A, const ProfiledKernel *B) {
    return std::tie(B->Measured.Seconds, A) < std::tie(A->Measured.Seconds, B);
  });

  std::vector<LaunchFigures> Joined;
  std::set<const LaunchFigures *> Ran;
  for (const ProfiledKernel *Run : Runs) {
    const auto Origins = originsOf(*Run, Launches);
    if (Origins.empty())
      Joined.push_back(measured(LaunchFigures(Run->Name), *Run));
    for (const LaunchFigures *Origin : Origins) {
      Ran.insert(Origin);
      Joined.push_back(measured(*Origin, *Run));
      if (Origins.size() > 1)
        Joined.back().Notes.push_back(
            formatv("the time is the total of {0} launches that the profile "
                    "cannot tell apart",
                    Origins.size()));
    }
  }
  for (const LaunchFigures &Launch : Launches)
    if (!Ran.count(&Launch))
      Joined.push_back(Launch);
  return Joined;
}

} // namespace launchfix
