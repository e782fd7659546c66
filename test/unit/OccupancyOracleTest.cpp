// Holds the calculator against NVIDIA's: the toolkit's header, and what the
// occupancy API answered on a GPU.

#include "Gpu/Calculator.h"
#include "gtest/gtest.h"
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#ifdef LAUNCHFIX_HAS_TOOLKIT
#include <cuda_occupancy.h>
#endif

namespace launchfix {
namespace {

TEST(OccupancyOracle, AgreesWithTheApiOnAnH100) {
  std::ifstream File(LAUNCHFIX_TEST_DIR "/occupancy/Inputs/h100-api.txt");
  std::string Line, Heading;
  ASSERT_TRUE(std::getline(File, Line));
  std::istringstream Header(Line);
  Header >> Heading >> Heading >> Heading >> Heading;
  const std::vector<int> Sizes(std::istream_iterator<int>(Header), {});

  int Cases = 0;
  for (Demand D;
       File >> D.Registers >> D.StaticShared >> D.DynamicShared >> D.Barriers;)
    for (int Size : Sizes) {
      int Blocks = -1;
      File >> Blocks;
      ASSERT_EQ(
          calculateOccupancy(*findArchitecture(90), D.withThreads(Size)).Blocks,
          Blocks)
          << "case " << Cases;
      ++Cases;
    }
  EXPECT_EQ(Cases, 4403);
}

#ifdef LAUNCHFIX_HAS_TOOLKIT

/// None where the header does not know the architecture.
std::optional<cudaOccResult> askHeader(const Architecture &Arch,
                                       const Demand &Block) {
  cudaOccDeviceProp Device;
  Device.computeMajor = Arch.Number / 10;
  Device.computeMinor = Arch.Number % 10;
  Device.maxThreadsPerBlock = MaxThreadsPerBlock;
  Device.maxThreadsPerMultiprocessor = Arch.threads();
  Device.regsPerBlock = Arch.RegistersPerBlock;
  Device.regsPerMultiprocessor = Arch.Registers;
  Device.warpSize = WarpSize;
  Device.sharedMemPerBlock = DefaultSharedPerBlock;
  Device.sharedMemPerMultiprocessor = Arch.Shared;
  Device.sharedMemPerBlockOptin = Arch.sharedPerBlock();
  Device.reservedSharedMemPerBlock = Arch.reservedShared();
  Device.numSms = 1;

  cudaOccFuncAttributes Kernel;
  Kernel.maxThreadsPerBlock = MaxThreadsPerBlock;
  Kernel.numRegs = Block.Registers;
  Kernel.sharedSizeBytes = Block.StaticShared;
  Kernel.numBlockBarriers = Block.Barriers;
  Kernel.maxDynamicSharedSizeBytes = Block.DynamicShared;
  // There is no opt-in for static shared memory.
  if (Block.StaticShared <= DefaultSharedPerBlock)
    Kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;

  const cudaOccDeviceState State;
  cudaOccResult Result;
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&Result, &Device, &Kernel, &State,
                                              Block.Threads,
                                              Block.DynamicShared))
    return std::nullopt;
  return Result;
}

bool headerKnows(int Number) {
  return askHeader(*findArchitecture(Number), {WarpSize}).has_value();
}

std::vector<Demand> casesFor(const Architecture &Arch) {
  std::vector<Demand> Cases;
  for (int Threads = 1; Threads <= MaxThreadsPerBlock + 1; ++Threads)
    Cases.push_back({Threads, 40, 4096});
  for (int Threads = WarpSize; Threads <= MaxThreadsPerBlock;
       Threads += WarpSize)
    for (int Registers = 0; Registers <= 257; ++Registers)
      Cases.push_back({Threads, Registers});
  // Both sides of every boundary between units.
  for (int Unit = 0; Unit <= Arch.Shared + KiB; Unit += 128)
    for (int Bytes : {Unit, Unit + 1}) {
      Cases.push_back({32, 16, Bytes, 0});
      Cases.push_back({96, 64, 0, Bytes});
      Cases.push_back({64, 32, 1000, Bytes + 24});
    }
  // The headers that know 10.7 also halve the barriers of 10.3.
  if (Arch.Number != 103 || !headerKnows(107))
    for (int Barriers = 1; Barriers <= 16; ++Barriers)
      for (int Threads : {32, 64, 256})
        Cases.push_back({Threads, 32, 0, 0, Barriers});
  return Cases;
}

/// On the result, and on what each resource allows.
bool agree(const Occupancy &Ours, const cudaOccResult &Theirs) {
  const std::map<Resource, int> Limits = {
      {Resource::Warps, Theirs.blockLimitWarps},
      {Resource::Registers, Theirs.blockLimitRegs},
      {Resource::Shared, Theirs.blockLimitSharedMem},
      {Resource::Blocks, Theirs.blockLimitBlocks},
      {Resource::Barriers, Theirs.blockLimitBarriers}};
  for (const Limit &L : Ours.Limits)
    if (L.Blocks != Limits.at(L.Of))
      return false;
  return Ours.Blocks == Theirs.activeBlocksPerMultiprocessor;
}

TEST(OccupancyOracle, AgreesWithTheToolkitHeader) {
  int Known = 0, Compared = 0;
  for (const Architecture &Arch : allArchitectures()) {
    if (!headerKnows(Arch.Number))
      continue;
    ++Known;
    for (const Demand &Block : casesFor(Arch)) {
      const std::optional<cudaOccResult> Theirs = askHeader(Arch, Block);
      const Occupancy Ours = calculateOccupancy(Arch, Block);
      ASSERT_TRUE(Theirs && agree(Ours, *Theirs))
          << Arch.version() << ": " << Block.Threads << " threads, "
          << Block.Registers << " registers, " << Block.StaticShared << " + "
          << Block.DynamicShared << " bytes, " << Block.Barriers << " barriers";
      ++Compared;
    }
  }
  RecordProperty("architectures", Known);
  RecordProperty("cases", Compared);
  // CUDA 12.0 knows 3.0 to 9.0.
  EXPECT_GE(Known, 19);
}

#else

TEST(OccupancyOracle, AgreesWithTheToolkitHeader) {
  GTEST_SKIP() << "no CUDA toolkit was found, and so no cuda_occupancy.h";
}

#endif

} // namespace
} // namespace launchfix
