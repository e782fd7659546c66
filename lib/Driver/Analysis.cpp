#include "Driver/Analysis.h"
#include "Frontend/Cache.h"
#include "Frontend/Toolchain.h"
#include "Limits/Budget.h"
#include "Limits/Limits.h"
#include "Source/Archive.h"
#include "Source/Paths.h"

using namespace llvm;

namespace launchfix {

MEMBERS(KnownShape, A, B, C, D)
MEMBERS(Hints, A, B, C, D)
MEMBERS(Finding, A, B)
MEMBERS(Verdict, A, B, C, D, E, F, G, H, I, J, K)
MEMBERS(Edit, A, B)
MEMBERS(EditedKernel, A, B, C, D)
MEMBERS(Fix, A, B, C, D, E, F)
MEMBERS(Plan, A, B)
MEMBERS(Patch, A, B, C, D)
MEMBERS(LaunchInstance, A, B, C, D)
MEMBERS(Analysis, A, B, C, D, E, F)
MEMBERS(Settings, A, B, C, D, E)

/// None if the result rests on more than options and files: on git, a profile
/// or nvcc.
static std::optional<std::string> keyOf(const InspectionOptions &Asked,
                                        ArrayRef<std::string> Files,
                                        SourceFiles &Sources) {
  // So that a new option cannot be forgotten here.
  const auto &[Paths, Parse, Overrides, Since, Gpu, Measured, Dumped, Wanted,
               Planning] = Asked;
  if (!Parse.UseCache || !Since.empty() || Gpu || Measured || Dumped)
    return std::nullopt;
  std::optional<Toolchain> Tools =
      expectedToOptional(findToolchain(Parse.CudaPath));
  if (!Tools)
    return std::nullopt;

  std::vector<std::string> Parts{toBytes(
      describeProgram(), Paths, realPath("."), Parse.Root, Parse.BuildPath,
      Overrides, Wanted, Planning.UnsafeFixes, Tools->SystemFolders,
      Tools->Arguments, TimeLimit.value(), MemoryLimit.value())};
  for (const std::string &File : Files)
    append_values(Parts, File, hashText(Sources.text(File)));
  return Cache::makeKey(Parts);
}

Expected<Analysis> analyseApart(const InspectionOptions &Asked,
                                ArrayRef<std::string> Files,
                                SourceFiles &Sources, WatchedDisk &Disk,
                                function_ref<Analysis()> Work) {
  const std::optional<std::string> Key = keyOf(Asked, Files, Sources);
  std::optional<Cache> Store =
      Key ? Cache::open(Disk.unwatched()) : std::nullopt;
  if (std::optional<CacheEntry> Known =
          Store ? Store->load(*Key) : std::nullopt)
    if (std::optional<Analysis> Found =
            fromBytes<Analysis>(Known->Values.front()))
      return std::move(*Found);

  Expected<std::string> Bytes = runWithinBudgets([&] {
    const uint64_t Printed = errs().tell();
    std::string Packed = toBytes(Work());
    // An entry would not repeat a warning.
    if (Store && !hadMishap() && errs().tell() == Printed) {
      Store->store(*Key, {{Packed}, Disk.packedInputs()});
      Store->prune(/*Now=*/false);
    }
    return Packed;
  });
  if (!Bytes)
    return Bytes.takeError();
  return std::move(*fromBytes<Analysis>(*Bytes));
}

} // namespace launchfix
