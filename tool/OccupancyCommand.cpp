#include "OccupancyCommand.h"
#include "Driver/Inspection.h"
#include "Gpu/QueryDevices.h"
#include "Gpu/Sizing.h"
#include "OccupancyFormat.h"
#include "Report/Occupancy/DescribeBlock.h"
#include "Report/Occupancy/DescribeLaunches.h"
#include "SourceArguments.h"
#include "Subcommand.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace launchfix {
namespace {

struct Answer {
  Document Text;
  json::Object Fields;
};

/// The figures of a kernel, typed in.
struct Figures {
  cl::opt<std::string> Block{
      "block", cl::value_desc("threads"),
      cl::desc("Threads per block, as 256 or 16x16 (default: recommend one)")};
  cl::opt<unsigned> Registers{"registers", cl::value_desc("count"),
                              cl::desc("Registers per thread")};
  cl::opt<unsigned> Shared{"shared", cl::value_desc("bytes"),
                           cl::desc("Static shared memory per block")};
  cl::opt<unsigned> DynamicShared{"dynamic-shared", cl::value_desc("bytes"),
                                  cl::desc("Dynamic shared memory per block")};
  cl::opt<unsigned> Barriers{"barriers", cl::value_desc("count"),
                             cl::desc("Barriers per block, from 0 to 16")};
  cl::opt<uint64_t> Items{"items", cl::value_desc("count"),
                          cl::desc("Recommend a grid for this much work")};

  /// One of these that is on the command line, or null.
  const cl::Option *anyGiven() const {
    for (const cl::Option *Option : std::initializer_list<const cl::Option *>{
             &Block, &Registers, &Shared, &DynamicShared, &Barriers, &Items})
      if (Option->getNumOccurrences())
        return Option;
    return nullptr;
  }
};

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

Expected<Demand> demandOf(const Figures &Given, const Architecture &Arch) {
  if (Given.Barriers > 16)
    return createStringError("--barriers is at most 16");
  Demand Block{0, Given.Registers, Given.Shared, Given.DynamicShared,
               Given.Barriers};
  if (!Given.Block.getNumOccurrences())
    return Block.withThreads(std::max(recommendedBlock(Arch, Block), WarpSize));
  if (Error Wrong = parseBlock(Given.Block).moveInto(Block.Threads))
    return Wrong;
  return Block;
}

Expected<Answer> calculate(const Figures &Given, const Target &Gpu) {
  Expected<Demand> Block = demandOf(Given, *Gpu.Arch);
  if (!Block)
    return Block.takeError();
  Section Part = describeBlock(*Gpu.Arch, *Block);
  json::Object Fields = blockToJSON(*Gpu.Arch, *Block);
  merge(Fields, targetToJSON(Gpu));
  if (Given.Items.getNumOccurrences()) {
    if (Given.Items == 0)
      return createStringError("--items is at least 1");
    append_range(Part.Facts, describeGrid(Gpu, *Block, Given.Items));
    merge(Fields, gridToJSON(Gpu, *Block, Given.Items));
  }
  return Answer{{describeTarget(Gpu), {}, {}, {std::move(Part)}},
                std::move(Fields)};
}

Expected<Target> firstDevice() {
  Expected<std::vector<Device>> Devices = queryDevices();
  if (!Devices)
    return createStringError("name a GPU, as in --arch sm_90 or --arch H100: " +
                             toString(Devices.takeError()));
  const Device &First = Devices->front();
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

struct Options {
  cl::opt<std::string> Arch{
      "arch", cl::value_desc("gpu"),
      cl::desc("sm_90, 9.0 or a card's name (default: the profile's GPU, or "
               "this machine's)")};
  cl::opt<int> Multiprocessors{
      "multiprocessors", cl::value_desc("count"),
      cl::desc("For a card that --arch does not know")};
  Figures Kernel;
  cl::opt<std::string> ProfilePath{
      "profile", cl::value_desc("file"),
      cl::desc("Add what Nsight Compute measured, from `ncu --csv`")};
  cl::opt<bool> Graphs{"graphs",
                       cl::desc("With files or a profile: graph each launch")};
  cl::opt<std::string> Html{"html", cl::value_desc("file"),
                            cl::desc("Also write the answer as a web page")};
  AnswerFormat Format;
};

Expected<Target> chooseTarget(const Options &Given,
                              const std::optional<Profile> &Measured) {
  const bool IsRecorded = Measured && !Measured->Capability.empty();
  Expected<Target> Gpu = Given.Arch.getNumOccurrences()
                             ? parseTarget(Given.Arch)
                         : IsRecorded ? profiledDevice(*Measured)
                                      : firstDevice();
  if (!Gpu)
    return Gpu;
  if (IsRecorded && Measured->Capability != Gpu->Arch->version())
    WithColor::warning(errs(), "launchfix")
        << "the profile is from compute capability " << Measured->Capability
        << ", and the other figures are for " << Gpu->Arch->version() << '\n';
  if (Given.Multiprocessors.getNumOccurrences()) {
    if (Given.Multiprocessors < 1)
      return createStringError("--multiprocessors is at least 1");
    Gpu->Multiprocessors = Given.Multiprocessors;
  }
  return Gpu;
}

Expected<std::vector<LaunchFigures>> findLaunches(Request Asked,
                                                  const Target &Gpu) {
  Asked.Gpu = Gpu;
  Inspection Found(std::move(Asked));
  if (Error Wrong = Found.run())
    return Wrong;
  if (!Found.Unreadable.empty())
    return createStringError(Found.Unreadable.front());
  return Found.Resources->figuresOf(Found.Result, Found.Sources);
}

Expected<Answer> answer(const Options &Given, const Request &Asked) {
  std::optional<Profile> Measured;
  if (Given.ProfilePath.getNumOccurrences())
    if (Error Wrong = readProfile(Given.ProfilePath).moveInto(Measured))
      return Wrong;
  Expected<Target> Gpu = chooseTarget(Given, Measured);
  if (!Gpu)
    return Gpu.takeError();
  if (!Measured && Asked.Paths.empty())
    return calculate(Given.Kernel, *Gpu);
  if (const cl::Option *Extra = Given.Kernel.anyGiven())
    return createStringError("--" + Extra->ArgStr +
                             " is for a kernel that you describe yourself, "
                             "and cannot go with files or --profile");

  std::vector<LaunchFigures> Launches;
  if (!Asked.Paths.empty())
    if (Error Wrong = findLaunches(Asked, *Gpu).moveInto(Launches))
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

int runOccupancy(int argc, const char **argv) {
  SourceArguments Source(argc, argv);
  Options Given;
  if (!parseArguments(
          argc, argv,
          "Work out how full a block size keeps a GPU: for a kernel that "
          "you\ndescribe, or for each launch in some files.\n"))
    return ExitError;
  // `--html add.cu` takes --html for a switch, and must not cost the file.
  if (is_contained({".cu", ".cuh", ".csv"}, sys::path::extension(Given.Html)))
    return fail("--html takes the name of the page to write, not '" +
                Given.Html + "'");
  Expected<Answer> Result = answer(Given, Source.request());
  if (!Result)
    return fail(Result.takeError());

  if (!Given.Html.empty())
    if (Error Unwritten = writePage(Given.Html, Result->Text))
      return fail(std::move(Unwritten));
  // A screenful for each launch would bury the table.
  if (!Result->Text.Overview.Rows.empty() && !Given.Graphs)
    Result->Text.Sections.clear();
  Given.Format.print(Result->Text, std::move(Result->Fields));
  return ExitClean;
}

} // namespace launchfix
