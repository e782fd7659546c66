// Edits that no fix should make, and that the check of the patched text stops.

#include "Driver/CompareHosts.h"
#include "Program/LoadProgram.h"
#include "Program/Program.h"
#include "Project.h"
#include "Runtime/Helper.h"

namespace launchfix {
namespace {

class CompareHostsTest : public ProjectTest {
protected:
  /// Of two bodies of a function whose variables all have different names.
  std::string compare(const std::string &Before, const std::string &After) {
    write(".git/HEAD", "");
    write("launchfix.cuh", helperText());
    ParseOptions Options;
    Options.Root = Root;
    Options.CudaPath = "none";
    Options.UseCache = false;
    auto Load = [&](llvm::StringRef Name, const std::string &Body) {
      write(Name, "#include \"launchfix.cuh\"\n"
                  "using launchfix::each;\n"
                  "static __global__ void k(int *, int) {}\n"
                  "static int calls; void log(const char *);\n"
                  "static int counted(int n) { ++calls; return n; }\n"
                  "static void run(int *x, int n, int m, cudaStream_t s) {\n" +
                      Body + "\n}\n");
      return loadProgram({path(Name).str()}, Options, Sources);
    };
    auto HostIn = [](Program &Code) -> const Function & {
      return *Code.launchAt(Code.wantedLaunches().at(0))[0]->Values->Stack[0];
    };
    const std::string Number = std::to_string(++Pairs);
    const auto Old = Load("old" + Number + ".cu", Before),
               New = Load("new" + Number + ".cu", After);
    const Function &Was = HostIn(*Old);
    auto Original = [&](Span Place) {
      for (const Variable &Each : Was.Variables)
        if (Each.Name == Sources.text(Place))
          return Each.Where;
      return Span();
    };
    return compareHosts(Was, HostIn(*New), Old->calleesOf(Was), Original,
                        Sources, Sources);
  }

  static std::string sized(const std::string &Shape,
                           const std::string &Rest = ">>>(x, n);") {
    return "const auto shape = " + Shape + "; k<<<shape.grid(), shape.block()" +
           Rest;
  }

  SymContext Symbols;
  int Pairs = 0;
};

#define EXPECT_SAYS(Result, Words)                                             \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, Words, Result)

TEST_F(CompareHostsTest, LetsThroughWhatAFixDoes) {
  EXPECT_EQ(compare("int b = n; k<<<b, 1>>>(x, n); m = __LINE__;",
                    sized("each(k, n)") + "\nm = __LINE__;"),
            "");
  EXPECT_EQ(
      compare("k<<<m++, 1>>>(x, n);", sized("each(k, n).instead_of(m++, 1)")),
      "");
  EXPECT_EQ(compare("k<<<m, 1>>>(x, n++);",
                    "const auto c = n++;" + sized("each(k, c)", ">>>(x, c);")),
            "");
}

TEST_F(CompareHostsTest, SeesAnotherValueInALaunch) {
  const std::string Old = "k<<<n, 1, 4, s>>>(x, n);";
  for (const char *Rest : {", 4, s>>>(x, m);", ", 8, s>>>(x, n);",
                           ", 4>>>(x, n);", ", 4, s>>>(x + 1, n);"})
    EXPECT_SAYS(compare(Old, sized("each(k, n)", Rest)), "another argument");
  EXPECT_SAYS(
      compare("k<<<m, 1>>>(x, n);", sized("each(k, n).instead_of(n, 1)")),
      "fall back on another shape");
}

TEST_F(CompareHostsTest, SeesWhatIsLost) {
  const std::string New = sized("each(k, n)");
  EXPECT_SAYS(compare("m = 2; k<<<n, 1>>>(x, n);", New), "a statement");
  EXPECT_SAYS(
      compare("log(\"a+b\"); k<<<n, 1>>>(x, n);", "log(\"a + b\");" + New),
      "a statement");
  EXPECT_SAYS(compare("int b = counted(n); k<<<b, 1>>>(x, n);", New),
              "removed with a variable");
  EXPECT_SAYS(compare("k<<<counted(n), 1>>>(x, n);", New),
              "removed with a shape");
}

TEST_F(CompareHostsTest, SeesAShapeThatIsSharedWrongly) {
  auto Repeat = [&](const std::string &Step) {
    auto Loop = [&](const std::string &Sizes) {
      return "while (*x) { k<<<" + Sizes + ">>>(x, n); " + Step + " }";
    };
    return compare("k<<<m, 1>>>(x, n);" + Loop("m, 1"),
                   sized("each(k, n).instead_of(m, 1)") +
                       Loop("shape.grid(), shape.block()"));
  };
  EXPECT_EQ(Repeat("++x;"), "");
  EXPECT_SAYS(Repeat("m /= 2;"), "share a shape");
  EXPECT_SAYS(Repeat("n *= 2;"), "share a shape");
}

} // namespace
} // namespace launchfix
