#include "Project.h"
#include "Settings/Settings.h"

namespace launchfix {
namespace {

class Configure : public ProjectTest {
protected:
  Settings settings(llvm::StringRef Yaml) {
    write(".git/HEAD", "");
    write(".launchfix.yaml", Yaml);
    Configured = Configurations(*FS);
    return Configured.settingsFor(path("a.cu"));
  }
  std::string mistake(llvm::StringRef Yaml) {
    settings(Yaml);
    return llvm::toString(Configured.takeError());
  }

  Configurations Configured{*FS};
};

TEST_F(Configure, ReadsListsInEverySpelling) {
  RuleSet Both = {Rule::SmallBlock, Rule::FixedGrid};
  for (const char *Yaml :
       {"ignore: [small-block, 'fixed-grid']", "ignore: small-block,fixed-grid",
        "\xEF\xBB\xBF---\r\nignore:\r\n- small-block # x\r\n- fixed-grid\r\n",
        "select:\nignore: >\n  small-block\n  fixed-grid\n"}) {
    EXPECT_EQ(settings(Yaml).Ignore, Both) << Yaml;
    EXPECT_EQ(mistake(Yaml), "");
  }
  EXPECT_EQ(mistake(""), "");
  EXPECT_EQ(mistake("# Nothing yet.\n"), "");
}

TEST_F(Configure, NamesAMistakeAndItsPlace) {
  EXPECT_EQ(mistake("\nselct: []"), ".launchfix.yaml:2:1: unknown key 'selct'; "
                                    "did you mean 'select'?");
  EXPECT_EQ(mistake("ignore: [fixed_grid]"),
            ".launchfix.yaml:1:10: unknown rule 'fixed_grid'; did you mean "
            "'fixed-grid'?");
  for (const char *Yaml :
       {"strategy: stride", "strategy: [occupancy]", "- select", "select: [a",
        "flags: a\nflags: b", "exclude: *.cu", "[a]: b", "select: {a: b}",
        "select = 1", "header: \"a"})
    EXPECT_EQ(mistake(Yaml).find(".launchfix.yaml:"), 0U) << Yaml;
  EXPECT_NE(mistake({"\xFF\xFE#\0", 4}).find("UTF-16"), std::string::npos);
}

TEST_F(Configure, KeepsTheHeaderInTheRepository) {
  EXPECT_EQ(settings("header: inc/").Header, path("inc/launchfix.cuh"));
  EXPECT_EQ(settings("header: a/../lf.h").Header, path("lf.h"));
  std::filesystem::create_symlink("..", "up");
  for (std::string Path :
       {"../x.cuh", "/x.cuh", "up/x.cuh", "no/../up/x.cuh", ".git/hooks/x.cuh"})
    EXPECT_NE(mistake("header: " + Path).find("outside the repository"),
              std::string::npos)
        << Path;
}

TEST_F(Configure, AnchorsPathsInFlags) {
  EXPECT_EQ(settings("flags: [-Ia, -isystem, b, -I /c, -DN=1]").Flags,
            (std::vector<std::string>{"-I" + Root + "/a", "-isystem",
                                      Root + "/b", "-I", "/c", "-DN=1"}));
}

TEST_F(Configure, ExcludesAsGitIgnores) {
  settings("exclude: [./gen, vendor/, 'x/**/*.cuh']");
  for (const char *File : {"gen/a.cu", "src/vendor/b/a.cu", "x/y/z/a.cuh"})
    EXPECT_TRUE(Configured.excludes(path(File))) << File;
  for (const char *File : {"src/gen/a.cu", "vendor.cu", "x/a.cu"})
    EXPECT_FALSE(Configured.excludes(path(File))) << File;
}

TEST_F(Configure, OptionsWin) {
  Settings File = settings("{ignore: small-block, select: hard-coded-block}");
  RuleSet Rules =
      File.overriddenBy({{Rule::SmallBlock}, {Rule::HardCodedBlock}})
          .enabledRules();
  EXPECT_EQ(Rules, defaultRules());
}

} // namespace
} // namespace launchfix
