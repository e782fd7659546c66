#include "Driver/CommitCheck.h"
#include "Project.h"
#include "Project/Git.h"

namespace launchfix {
namespace {

/// A fix in a.cu and k.cuh has been written, and only its helper is staged.
class Commit : public ProjectTest {
protected:
  void SetUp() override {
    ProjectTest::SetUp();
    add("a.cu", "k<<<n, 1>>>();\n");
    write("k.cuh", "if (i < n)\n");
    Result.Fixes[0].Edits.push_back({find("k.cuh", "if"), "while"});
    git({"init"});
    git({"add", "."});
    commit();
    noteSpanningFixes(Result, apply(), Root);
    git({"add", "launchfix.cuh"});
  }

  void git(llvm::ArrayRef<llvm::StringRef> Arguments) {
    llvm::cantFail(runGit(Root, Arguments));
  }
  void commit() {
    git({"-c", "user.name=test", "-c", "user.email=test@example.invalid",
         "commit", "--no-verify", "--no-gpg-sign", "-m", "change"});
  }
  std::string missing() {
    std::string Names;
    for (auto &[File, Why] :
         llvm::cantFail(findOmissions(*FS, Layout.Includers, Layout, {}, Root)))
      Names += shortPath(File);
    return Names;
  }
};

TEST_F(Commit, NeedsBothHalvesOrNeither) {
  EXPECT_EQ(missing(), "");
  git({"add", "k.cuh"});
  EXPECT_EQ(missing(), "a.cu");
  git({"reset", "k.cuh"});
  git({"add", "a.cu"});
  EXPECT_EQ(missing(), "k.cuh");
  git({"add", "k.cuh"});
  EXPECT_EQ(missing(), "");
  git({"reset", "launchfix.cuh"});
  EXPECT_EQ(missing(), "launchfix.cuh");
}

TEST_F(Commit, KnowsAHalfThatWasReformatted) {
  write("a.cu", "// More.\r\nk<<<\r\n    G>>>();\r\n");
  git({"add", "a.cu"});
  EXPECT_EQ(missing(), "k.cuh");
}

TEST_F(Commit, LetsEachFileChangeAloneOnceTheFixIsUndoneOrCommitted) {
  std::string Fixed = read("a.cu");
  write("a.cu", "k<<<n, 2>>>();\n");
  git({"add", "a.cu"});
  EXPECT_EQ(missing(), "");

  write("a.cu", Fixed);
  git({"add", "."});
  commit();
  write("a.cu", Fixed + Fixed);
  git({"add", "."});
  EXPECT_EQ(missing(), "");
}

} // namespace
} // namespace launchfix
