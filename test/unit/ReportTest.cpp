#include "Report/Report.h"
#include "Project.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace launchfix {
namespace {

class Reports : public ProjectTest {
protected:
  std::string print(decltype(&printText) Format) {
    prepare();
    Locator Now(Sources, Changes);
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    Format({Result, Patches, Changes, Sources, Now, Root, "1.2.3", IsVerbose,
            HasStatistics},
           Out);
    return Text;
  }

  /// The value at a path such as "runs/0/results", as JSON.
  std::string field(decltype(&printText) Format, llvm::StringRef Path) {
    llvm::json::Value Whole = llvm::cantFail(llvm::json::parse(print(Format)));
    const llvm::json::Value *Part = &Whole;
    for (llvm::StringRef Step : llvm::split(Path, '/')) {
      const llvm::json::Array *List = Part->getAsArray();
      Part = List ? &(*List)[std::stoi(Step.str())]
                  : Part->getAsObject()->get(Step);
      if (!Part)
        return "missing";
    }
    return llvm::formatv("{0}", *Part);
  }

  std::vector<FileChange> Changes;
  bool IsVerbose = false;
  bool HasStatistics = false;
};

TEST_F(Reports, TextHasACaretAndAFixIt) {
  add("a.cu", "\n\t/* \xE4\xB8\xAD\xE9\x1B */ k<<<n, 1>>>();\r\n");
  EXPECT_EQ(
      print(printText),
      "a.cu:2:14: warning: 1 of 32 lanes does work [single-thread-block]\n"
      "    2 |     /* \xE4\xB8\xAD<E9><U+001B> */ k<<<n, 1>>>();\n"
      "      |                          ^~~~~~~~~~~\n"
      "      |                           <<<G>>>\n"
      "1 launch: 1 reported (1 with a safe fix).\n");
}

TEST_F(Reports, TextPointsAtWhatPreventsAFix) {
  add("a.cu", "sync();\nk<<<n, 1>>>();");
  Result.Verdicts[0].FixIndex.reset();
  Result.Verdicts[0].Refused = {"a barrier", find("a.cu", "sync()")};
  EXPECT_NE(print(printText).find("a.cu:1:1: note: no safe fix: a barrier\n"
                                  "    1 | sync();\n"
                                  "      | ^~~~~~\n"),
            std::string::npos);
  EXPECT_EQ(field(printJson, "launches/0/findings/0/fix"), R"("none")");
  EXPECT_EQ(field(printJson, "launches/0/findings/0/reason"), R"("a barrier")");
}

TEST_F(Reports, PlacesAreThoseOfTheRewrittenFile) {
  add("a.cu", "#include <a>\nk<<<n, 1>>>(); k<<<n, 1>>>();");
  Result.Fixes[1].Caveat = "more items run";
  Changes = apply().Changes;
  Result.Verdicts[0].State = Status::Fixed;
  EXPECT_EQ(
      print(printText),
      "a.cu:3:1: fixed: 1 of 32 lanes does work [single-thread-block]\n"
      "    - k<<<n, 1>>>()\n"
      "    + k<<<G>>>()\n"
      "a.cu:3:13: warning: 1 of 32 lanes does work [single-thread-block]\n"
      "    3 | k<<<G>>>(); k<<<n, 1>>>();\n"
      "      |             ^~~~~~~~~~~\n"
      "      |              <<<G>>>\n"
      "a.cu:3:13: note: --unsafe-fixes applies this fix; more items run\n"
      "Wrote launchfix.cuh; keep it with your sources.\n"
      "2 launches: 1 fixed, 1 reported (1 fixable with --unsafe-fixes).\n");
}

TEST_F(Reports, QuietLaunchesShowOnlyWhenVerbose) {
  add("a.cu", "k<<<n, 1>>>();");
  Result.Verdicts[0].State = Status::Deliberate;
  Result.Verdicts[0].Reason = "it cooperates";
  EXPECT_EQ(print(printText), "");
  EXPECT_EQ(print(printGitHub), "");
  EXPECT_EQ(field(printJson, "launches/0/findings"), "[]");
  IsVerbose = true;
  EXPECT_EQ(print(printText),
            "a.cu:1:1: remark: launch of 'k' is deliberate: it cooperates\n"
            "1 launch: nothing to report.\n");
}

TEST_F(Reports, EveryFormatHasTheLaunchesThatWereNotAnalysed) {
  add("a.cu", "k<<<n, 1>>>();");
  Result.Verdicts[0].State = Status::NotAnalysed;
  Result.Verdicts[0].Reason = "pass -Dn";
  EXPECT_EQ(print(printNotAnalysed), "a.cu:1:1: warning: launch of 'k' not "
                                     "analysed: pass -Dn [not-analysed]\n");
  EXPECT_EQ(field(printJson, "launches/0/status"), R"("not-analysed")");
  EXPECT_EQ(field(printSarif, "runs/0/results/0/level"), R"("note")");
  EXPECT_EQ(field(printGitLab, "0/severity"), R"("info")");
  EXPECT_EQ(print(printGitHub).find("::notice "), 0U);
}

TEST_F(Reports, OddBytesStayText) {
  add("a b,\n\xE9%.cu", "/*\xC3\xA9*/k<<<n, 1>>>();");
  Result.Verdicts[0].Findings[0].Message = "x[0] 5%\n::error::\xFF\x1B";
  EXPECT_EQ(print(printGitHub),
            "::warning file=a b%2C%0A<E9>%25.cu,line=1,endLine=1,col=6,"
            "endColumn=19,title=launchfix (single-thread-block)::x[0] 5%25 "
            "::error::<FF><U+001B>. Run launchfix to fix it.\n");
  EXPECT_EQ(field(printJson, "launches/0/file"), "\"a b,\\n\xEF\xBF\xBD%.cu\"");
  EXPECT_EQ(field(printGitLab, "0/location/path"),
            field(printJson, "launches/0/file"));
  EXPECT_EQ(field(printSarif, "runs/0/results/0/locations/0/physicalLocation"),
            R"({"artifactLocation":{"uri":"a%20b%2C%0A%E9%25.cu",)"
            R"("uriBaseId":"%SRCROOT%"},"region":{"endColumn":19,"endLine":1,)"
            R"("startColumn":6,"startLine":1}})");
}

TEST_F(Reports, ASarifFixBringsItsInclude) {
  add("a.cu", "#include <a>\nk<<<n, 1>>>();");
  EXPECT_EQ(field(printSarif,
                  "runs/0/results/0/fixes/0/artifactChanges/0/replacements/0"),
            R"({"deletedRegion":{"endColumn":1,"endLine":2,"startColumn":1,)"
            R"("startLine":2},"insertedContent":)"
            R"({"text":"#include \"launchfix.cuh\"\n"}})");
}

TEST_F(Reports, FingerprintsAreUniqueAndSurviveAMove) {
  add("a.cu", "k<<<n, 1>>>();\nk<<<n, 1>>>();");
  std::string First = field(printGitLab, "0/fingerprint");
  EXPECT_NE(First, field(printGitLab, "1/fingerprint"));
  Result = {};
  Sources = SourceFiles(FS);
  Patches = {};
  add("a.cu", "// moved\n\n    k<<<n, 1>>>();");
  EXPECT_EQ(First, field(printGitLab, "0/fingerprint"));
}

TEST_F(Reports, StatisticsCountEachRule) {
  add("a.cu", "k<<<n, 1>>>(); k<<<n, 1>>>();");
  Result.Verdicts[1].Findings.push_back({Rule::FixedGrid, ""});
  HasStatistics = true;
  EXPECT_EQ(print(printText), "    2  single-thread-block  2 with a safe fix\n"
                              "    1  fixed-grid           1 with a safe fix\n"
                              "2 launches: 2 reported (2 with a safe fix).\n");
  EXPECT_EQ(field(printJson, "statistics/fixed-grid"), "1");
}

} // namespace
} // namespace launchfix
