#include "Gpu/LaunchFigures.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"

namespace launchfix {
namespace {

Profile recorded(const std::string &Form) {
  return llvm::cantFail(readProfile(
      *llvm::vfs::getRealFileSystem(),
      LAUNCHFIX_TEST_DIR "/occupancy/Inputs/h100-" + Form + ".csv"));
}

std::string errorOf(llvm::StringRef Text) {
  return llvm::toString(parseProfile(Text).takeError());
}

std::string header() {
  return "ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n";
}

TEST(Profile, EveryPageTellsTheSameStory) {
  for (const char *Form : {"details", "raw", "metrics", "summary"}) {
    SCOPED_TRACE(Form);
    const Profile Read = recorded(Form);
    EXPECT_EQ(Read.Capability, "9.0");
    ASSERT_EQ(Read.Kernels.size(), 7u);
    auto Slow = llvm::find_if(
        Read.Kernels, [](const ProfiledKernel &K) { return K.Threads == 1; });
    ASSERT_NE(Slow, Read.Kernels.end());
    EXPECT_EQ(Slow->Name, "scale(float *, int)");
    EXPECT_EQ(Slow->Measured.Calls, 2u);
    EXPECT_NEAR(*Slow->Measured.Seconds, 5.04e-3, 1e-5);
    EXPECT_NEAR(*Slow->Measured.Achieved, 0.08, 0.005);
  }
}

TEST(Profile, ReadsResources) {
  for (const char *Form : {"details", "raw"}) {
    const Profile Read = recorded(Form);
    EXPECT_EQ(Read.Multiprocessors, 132);
    EXPECT_EQ(Read.Kernels[0].Registers, 16);
    EXPECT_EQ(Read.Kernels[4].StaticShared, 512);
    EXPECT_EQ(Read.Kernels[6].Threads, 100);
  }
}

TEST(Profile, WeighsOccupancyByTime) {
  const Measurement Sum =
      llvm::cantFail(parseProfile(header() + "0,k,Duration,usecond,3\n"
                                             "0,k,Achieved Occupancy,%,80\n"
                                             "1,k,Duration,ns,\"1,000\"\n"
                                             "1,k,Achieved Occupancy,%,40\n"))
          .Kernels[0]
          .Measured;
  EXPECT_DOUBLE_EQ(*Sum.Seconds, 4e-6);
  EXPECT_DOUBLE_EQ(*Sum.Achieved, 0.7);
}

TEST(Profile, UndoesTheRoundingOfKilobytes) {
  const Profile Read = llvm::cantFail(parseProfile(
      header() + "0,k,Duration,us,1\n"
                 "0,k,Static Shared Memory Per Block,Kbyte/block,32.77\n"));
  EXPECT_EQ(Read.Kernels[0].StaticShared, 32768);
}

TEST(Profile, ReadsAGermanSpreadsheet) {
  const Profile Read = llvm::cantFail(parseProfile(
      "a \"title\r\n\r\nKernel Name;CC;Metric Name;Metric Unit;Metric Value\r\n"
      "k(int, int);9;Duration;ns;26.464\r\n;;;;\r\n"
      "k(int, int);9;Achieved Occupancy;%;12,49\r\n"));
  EXPECT_EQ(Read.Capability, "9.0");
  EXPECT_DOUBLE_EQ(*Read.Kernels[0].Measured.Seconds, 26464e-9);
  EXPECT_DOUBLE_EQ(*Read.Kernels[0].Measured.Achieved, 0.1249);
}

LaunchFigures launchAt(unsigned Line, llvm::StringRef Symbol,
                       std::optional<int64_t> Threads) {
  LaunchFigures Launch(Symbol);
  Launch.Line = Line;
  Launch.Threads = Threads;
  return Launch;
}

TEST(Profile, ARunTimeBlockSizeGetsARowForEachThatRan) {
  const auto Joined =
      joinProfile({launchAt(9, "_Z5scalePfi", std::nullopt)}, recorded("raw"));
  ASSERT_EQ(Joined.size(), 7u);
  EXPECT_EQ(Joined.front().Line, 9u);
  EXPECT_EQ(Joined.front().Threads, 1);
  EXPECT_EQ(Joined[1].Line, 0u);
  EXPECT_EQ(Joined.back().Line, 9u);
  EXPECT_EQ(Joined.back().Threads, 256);
}

TEST(Profile, LaunchesThatLookAlikeSayThatTheyShareATime) {
  const auto Joined = joinProfile({launchAt(1, "_Z5scalePfi", 64),
                                   launchAt(2, "_Z5scalePfi", 1),
                                   launchAt(3, "_Z5scalePfi", 1)},
                                  recorded("raw"));
  EXPECT_EQ(Joined[0].Line, 2u);
  EXPECT_EQ(Joined[1].Line, 3u);
  EXPECT_EQ(Joined[1].Notes.size(), 1u);
  EXPECT_EQ(Joined.back().Line, 1u);
  EXPECT_FALSE(Joined.back().Measured);
}

TEST(Profile, SaysWhatIsWrong) {
  auto Says = [](const std::string &Text, llvm::StringRef Part) {
    EXPECT_TRUE(llvm::StringRef(errorOf(Text)).contains(Part)) << errorOf(Text);
  };
  Says("", "not a CSV export of Nsight Compute");
  Says("==ERROR== ERR_NVGPUCTRPERM\n", "profiler failed: ==ERROR== ERR_NVGPU");
  Says(header(), "neither Duration nor Achieved Occupancy");
  Says(header() + "0,k,Duration,ns,fast", "line 2: 'fast' is not a value");
  Says(header() + "0,k,Duration,cycle,1", "line 2: 'cycle' is not a unit");
  Says(header() + "\n0,k,Dura", "line 3: the row ends early");
  Says(header() + "0,k,Duration,ns,\"1,0", "line 2: a quote is never closed");
}

} // namespace
} // namespace launchfix
