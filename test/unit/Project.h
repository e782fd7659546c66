// A folder of real files and a hand-built plan for them, for the tests of
// rewriting and reporting.

#ifndef LAUNCHFIX_TEST_UNIT_PROJECT_H
#define LAUNCHFIX_TEST_UNIT_PROJECT_H

#include "Driver/ChooseFixes.h"
#include "Rewrite/WriteFixes.h"
#include "Source/RelativePaths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

namespace launchfix {

/// The folder is the current one while a test runs.
class ProjectTest : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Folder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("launchfix", Folder));
    Root = realPath(Folder);
    std::filesystem::current_path(Root);
    Layout.RootOf = [this](llvm::StringRef) { return Root; };
  }
  void TearDown() override {
    std::filesystem::current_path(Outside);
    std::filesystem::remove_all(Root);
  }

  llvm::StringRef path(llvm::StringRef Name) {
    return intern(joinPath(Root, Name));
  }
  void write(llvm::StringRef Name, llvm::StringRef Text) {
    std::filesystem::create_directories(
        llvm::sys::path::parent_path(path(Name)).str());
    std::ofstream(path(Name).str()) << Text.str();
  }
  std::string read(llvm::StringRef Name) {
    return SourceFiles(FS).text(path(Name)).str();
  }
  std::set<std::string> listing() {
    std::set<std::string> Names;
    for (auto &Entry : std::filesystem::recursive_directory_iterator(Root))
      if (!Entry.is_directory())
        Names.insert(relativePath(Entry.path().string(), Root));
    return Names;
  }

  Span find(llvm::StringRef Name, llvm::StringRef Text, size_t From = 0) {
    unsigned Begin = Sources.text(path(Name)).find(Text, From);
    EXPECT_NE(Begin, ~0U) << Text.str();
    return {path(Name), Begin, Begin + unsigned(Text.size())};
  }

  /// Writes a file, and plans to make each `k<<<n, 1>>>()` in it `k<<<G>>>()`.
  void add(llvm::StringRef Name, llvm::StringRef Text) {
    write(Name, Text);
    Layout.Includers.push_back(path(Name).str());
    constexpr llvm::StringRef Call = "k<<<n, 1>>>()";
    for (size_t At = 0; (At = Text.find(Call, At)) != Text.npos; ++At) {
      Verdict &Launch = Result.Verdicts.emplace_back();
      Launch.Launch = find(Name, Call, At);
      Launch.Chevrons = find(Name, "<<<n, 1>>>", At);
      Launch.Kernel = "k";
      Launch.State = Status::Reported;
      Launch.Findings = {{Rule::SingleThreadBlock, "1 of 32 lanes does work"}};
      Launch.FixIndex = Result.Fixes.size();
      Span Shape = find(Name, "n, 1", At);
      Result.Fixes.push_back({{{Shape, "G"}}, {Shape}});
    }
  }

  void prepare() {
    if (Patches.empty())
      Patches = preparePatches(Result, Layout, Sources);
  }

  Written apply(bool AllowUnsafe = false) {
    prepare();
    return llvm::cantFail(writeFixes(Patches, chooseFixes(Result, AllowUnsafe),
                                     Root, Started, Sources));
  }

  std::filesystem::path Outside = std::filesystem::current_path();
  std::string Root;
  ProjectLayout Layout;
  llvm::IntrusiveRefCntPtr<FileSystem> FS = llvm::vfs::getRealFileSystem();
  SourceFiles Sources{FS};
  Plan Result;
  std::vector<Patch> Patches;
  llvm::sys::TimePoint<> Started = llvm::sys::TimePoint<>::max();
};

} // namespace launchfix

#endif
