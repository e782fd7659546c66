#include "Commands/Occupancy.h"
#include "Driver/Inspection.h"
#include "Gpu/QueryDevices.h"
#include "Gpu/Sizing.h"
#include "Report/Occupancy/DescribeBlock.h"
#include "Report/Occupancy/DescribeLaunches.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace launchfix {

namespace {

Expected<int64_t> parseBlock(StringRef Text) {
  SmallVector<StringRef> Sides;
  Text.split(Sides, 'x');
  int64_t Threads = 1;
  for (StringRef Side : Sides) {
    uint32_t Size = 0;
    if (Sides.size() > 3 || Side.getAsInteger(10, Size) || Size == 0 ||
        MulOverflow<int64_t>(Threads, Size, Threads) || Threads > UINT32_MAX)
      return createStringError("--block takes a number of threads, such as "
                               "256 or 16x16, not '" +
                               Text + "'");
  }
  return Threads;
}

Expected<Demand> demandOf(const TypedKernel &Given, const Architecture &Arch) {
  if (Given.Barriers > 16)
    return createStringError("--barriers is at most 16");
  Demand Block{0, Given.Registers, Given.Shared, Given.DynamicShared,
               Given.Barriers};
  if (!Given.Block)
    return Block.withThreads(std::max(recommendedBlock(Arch, Block), WarpSize));
  if (Error Wrong = parseBlock(*Given.Block).moveInto(Block.Threads))
    return Wrong;
  return Block;
}

Expected<Answer> calculate(const TypedKernel &Given, const Target &Gpu) {
  Expected<Demand> Block = demandOf(Given, *Gpu.Arch);
  if (!Block)
    return Block.takeError();
  Section Part = describeBlock(*Gpu.Arch, *Block);
  json::Object Fields = blockToJSON(*Gpu.Arch, *Block);
  merge(Fields, targetToJSON(Gpu));
  if (Given.Items) {
    if (*Given.Items == 0)
      return createStringError("--items is at least 1");
    append_range(Part.Facts, describeGrid(Gpu, *Block, *Given.Items));
    merge(Fields, gridToJSON(Gpu, *Block, *Given.Items));
  }
  return Answer{{describeTarget(Gpu), {}, {}, {std::move(Part)}},
                std::move(Fields)};
}

Expected<Target> firstDevice() {
  Expected<std::vector<Device>> Installed = queryDevices();
  if (!Installed)
    return createStringError("name a GPU, as in --arch sm_90 or --arch H100: " +
                             toString(Installed.takeError()));
  const Device &First = Installed->front();
  Expected<Target> Gpu = parseTarget(First.version());
  if (Gpu) {
    Gpu->Card = First.Name;
    Gpu->Multiprocessors = First.Multiprocessors;
  }
  return Gpu;
}

Expected<Target> profiledDevice(const Profile &Measured) {
  Expected<Target> Gpu = parseTarget(Measured.Capability);
  if (!Gpu)
    return createStringError("in the profile:  " + toString(Gpu.takeError()));
  Gpu->Multiprocessors = Measured.Multiprocessors;
  return Gpu;
}

Expected<Target> chooseTarget(const OccupancyQuestion &Given,
                              const std::optional<Profile> &Measured) {
  const bool IsRecorded = Measured && !Measured->Capability.empty();
  Expected<Target> Gpu = Given.Arch   ? parseTarget(*Given.Arch)
                         : IsRecorded ? profiledDevice(*Measured)
                                      : firstDevice();
  if (!Gpu)
    return Gpu;
  if (IsRecorded && Measured->Capability != Gpu->Arch->version())
    WithColor::warning(errs(), "launchfix")
        << "the profile is from compute capability " << Measured->Capability
        << ", and the other figures are for " << Gpu->Arch->version() << '\n';
  if (Given.Multiprocessors) {
    if (*Given.Multiprocessors < 1)
      return createStringError("--multiprocessors is at least 1");
    Gpu->Multiprocessors = *Given.Multiprocessors;
  }
  return Gpu;
}

Expected<std::vector<LaunchFigures>>
findLaunches(FileSystem &FS, InspectionOptions Asked, const Target &Gpu) {
  Asked.Gpu = Gpu;
  Inspection Found(FS, std::move(Asked));
  if (Error Wrong = Found.run())
    return Wrong;
  if (!Found.Unreadable.empty())
    return createStringError(Found.Unreadable.front());
  return Found.Resources->figuresOf(Found.Result, Found.Sources);
}

Expected<Answer> answer(FileSystem &FS, const OccupancyQuestion &Given) {
  const InspectionOptions &Asked = Given.Asked;
  std::optional<Profile> Measured;
  if (Given.ProfilePath)
    if (Error Wrong = readProfile(FS, *Given.ProfilePath).moveInto(Measured))
      return Wrong;
  Expected<Target> Gpu = chooseTarget(Given, Measured);
  if (!Gpu)
    return Gpu.takeError();
  if (!Measured && Asked.Paths.empty())
    return calculate(Given.Kernel, *Gpu);
  if (!Given.Kernel.AnyOption.empty())
    return createStringError("--" + Given.Kernel.AnyOption +
                             " is for a kernel that you describe yourself, "
                             "and cannot go with files or --profile");

  std::vector<LaunchFigures> Launches;
  if (!Asked.Paths.empty())
    if (Error Wrong = findLaunches(FS, Asked, *Gpu).moveInto(Launches))
      return Wrong;
  if (Measured)
    Launches = joinProfile(Launches, *Measured);
  Answer Result{describeLaunches(*Gpu->Arch, Launches), targetToJSON(*Gpu)};
  Result.Text.Title = describeTarget(*Gpu);
  Result.Fields["launches"] = launchesToJSON(*Gpu->Arch, Launches);
  return Result;
}

Error writePage(StringRef Path, const Document &Text) {
  return writeToOutput(Path, [&](raw_ostream &Out) {
    printHtml(Text, Out);
    return Error::success();
  });
}

} // namespace

Expected<Answer> answerOccupancy(FileSystem &FS,
                                 const OccupancyQuestion &Given) {
  Expected<Answer> Result = answer(FS, Given);
  if (!Result)
    return Result;
  if (!Given.Html.empty())
    if (Error Unwritten = writePage(Given.Html, Result->Text))
      return Unwritten;
  // A screenful for each launch would bury the table.
  if (!Result->Text.Overview.Rows.empty() && !Given.Graphs)
    Result->Text.Sections.clear();
  return Result;
}

} // namespace launchfix
