// Programs that are loaded from texts which are not on the disk.

#include "Frontend/Extractor.h"
#include "Program/LoadProgram.h"
#include "Program/Program.h"
#include "Project.h"
#include "Project/FindSources.h"
#include "Runtime/Helper.h"
#include "Symbolic/Sym.h"

namespace launchfix {
namespace {

std::string kernel(const std::string &Name) {
  return "__global__ void " + Name + "(int *p) { p[threadIdx.x] = 0; }\n";
}

class OverlayTest : public ProjectTest {
protected:
  void SetUp() override {
    ProjectTest::SetUp();
    write(".git/HEAD", "");
    if (const char *Folder = getenv(CacheVariable))
      UsersCache = Folder;
    setenv(CacheVariable, path(".git/cache").str().c_str(), true);
    Options.Root = Root;
    Options.CudaPath = "none";
    Options.Jobs = 1;
  }
  void TearDown() override {
    if (UsersCache)
      setenv(CacheVariable, UsersCache->c_str(), true);
    else
      unsetenv(CacheVariable);
    ProjectTest::TearDown();
  }

  SourceFiles with(const FileTexts &ByName) {
    FileTexts Texts;
    for (const auto &[Name, Text] : ByName)
      Texts[path(Name).str()] = Text;
    return SourceFiles(FS).overlaidWith(Texts);
  }

  /// The kernel that a.cu launches, or what is wrong with the launch.
  std::string launched(SourceFiles Files) {
    std::shared_ptr<Program> Code =
        loadProgram({path("a.cu").str()}, Options, Files);
    std::vector<Span> Places = Code->wantedLaunches();
    if (Places.size() != 1)
      return "not one launch";
    const Launch &Only = *Code->launchAt(Places.front()).front();
    if (!Only.Site->Problem.empty())
      return Only.Site->Problem;
    const Function *Kernel = Code->kernelOf(Only);
    return Kernel ? Kernel->Name : "no definition";
  }

  /// A worker that dies leaves only the cache to answer.
  bool isCached(FileSystem &Files) {
    auto Crash = []() -> std::unique_ptr<Extractor> { std::_Exit(1); };
    return parseFiles(Files, {path("a.cu").str()}, Options, Crash)
        .front()
        .Failure.empty();
  }

  static constexpr const char *CacheVariable = "XDG_CACHE_HOME";
  std::optional<std::string> UsersCache;
  SymContext Symbols;
  ParseOptions Options;
  const std::string Main = "void f(int *p) { K<<<1, 32>>>(p); }\n";
};

TEST_F(OverlayTest, AndTheDiskNeverAnswerForEachOther) {
  write("a.cu", "#include <cstdio>\n#include \"k.cuh\"\n" + Main);
  write("k.cuh", "#define K old\n" + kernel("old"));
  SourceFiles After = with({{"k.cuh", "#define K now\n" + kernel("now")}});
  EXPECT_EQ(launched(SourceFiles(FS)), "old");
  EXPECT_FALSE(isCached(After.fileSystem()));
  EXPECT_EQ(launched(After), "now");
  EXPECT_TRUE(isCached(*FS));
  EXPECT_EQ(launched(SourceFiles(FS)), "old");

  write("k.cuh", After.text(path("k.cuh")));
  EXPECT_TRUE(isCached(*FS));
  EXPECT_EQ(launched(SourceFiles(FS)), "now");
}

TEST_F(OverlayTest, HoldsTheHelperInANewFolder) {
  write("a.cu", kernel("K") + Main);
  write("src/b.cu", "");
  for (std::string Spelling :
       {"new/gen/launchfix.cuh", "src/../new/gen/../gen/launchfix.cuh",
        "launchfix.cuh"}) {
    std::string Text =
        "#include \"" + Spelling + "\"\n" + kernel("K") +
        "void f(int *p) { K<<<1, launchfix::block(K, 9)>>>(p); }\n";
    EXPECT_EQ(launched(with({{"a.cu", Text},
                             {"new/gen/launchfix.cuh", helperText().str()}})),
              "K");
    EXPECT_NE(launched(with({{"a.cu", Text}})), "K");
  }
  EXPECT_FALSE(FS->exists(path("new")));
}

TEST_F(OverlayTest, IsSeenThroughLinks) {
  write("a.cu", "#include \"link/k.cuh\"\n" + Main);
  write("real/k.cuh", "#define K old\n" + kernel("old"));
  std::filesystem::create_directory_symlink("real", "link");
  EXPECT_EQ(launched(with({{"real/k.cuh", "#include \"n.h\"\n" + kernel("now")},
                           {"real/n.h", "#define K now\n"}})),
            "now");
}

TEST_F(OverlayTest, AnswersAProbeThatTheDiskDoesNot) {
  write("a.cu", "#if __has_include(\"n.h\")\n#define K now\n#else\n#define K "
                "old\n#endif\n" +
                    kernel("old") + kernel("now") + Main);
  launched(SourceFiles(FS));
  ASSERT_TRUE(isCached(*FS));
  SourceFiles After = with({{"n.h", ""}});
  EXPECT_FALSE(isCached(After.fileSystem()));
  launched(After);
  EXPECT_TRUE(isCached(After.fileSystem()));
  EXPECT_FALSE(isCached(*FS));
}

TEST_F(OverlayTest, IsPartOfTheRepository) {
  write("a.cu", "__global__ void K(int *p);\n" + Main);
  EXPECT_EQ(launched(SourceFiles(FS)), "no definition");
  SourceFiles After = with({{"new/k.cu", kernel("K")}, {"a.cu", read("a.cu")}});
  EXPECT_EQ(launched(After), "K");
  EXPECT_EQ(listRepository(After.fileSystem(), Root),
            (std::vector{path("a.cu").str(), path("new/k.cu").str()}));
  EXPECT_FALSE(After.fileSystem().exists(path("missing/../a.cu")));
}

} // namespace
} // namespace launchfix
