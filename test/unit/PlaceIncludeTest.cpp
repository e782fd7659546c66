#include "Rewrite/PlaceInclude.h"
#include "Rewrite/FileChange.h"
#include <gtest/gtest.h>

namespace launchfix {
namespace {

/// Text, with an include for the uses that are marked USE.
std::string placed(llvm::StringRef Text) {
  SourceFiles Sources(llvm::vfs::getRealFileSystem());
  Sources.add("f", Text.str());
  Span Uses = {"f", unsigned(Text.find("USE")), unsigned(Text.rfind("USE"))};
  return applyEdits(Text, 0, placeInclude("H", Uses, Sources));
}

/// Marked shows by '@' where the include belongs.
void expectPlace(llvm::StringRef Marked,
                 const char *Line = "#include \"H\"\n") {
  auto [Before, After] = Marked.split('@');
  EXPECT_EQ(placed((Before + After).str()), (Before + Line + After).str());
}

TEST(PlaceInclude, FollowsTheLeadingIncludes) {
  expectPlace("#include <a>\n\n// b\n #  include \"b\"\n@\nUSE");
  expectPlace("#include <a>\n@int x;\n#include <b>\nUSE");
  expectPlace("#include <a> /* long\ncomment */ // \\\nmore\n@USE");
  expectPlace("#include <a>\n@/*\n#include <b>\n*/ USE");
}

TEST(PlaceInclude, ComesBeforeMacrosButAfterFeatureSwitches) {
  expectPlace("#define _GNU_SOURCE\n#include <a>\n@#define size 4\n"
              "#include <b>\nUSE");
  expectPlace("#include <a>\n@#define RUN USE\n#include <b>\n");
}

TEST(PlaceInclude, StaysOutOfConditionalsThatAUseIsNotIn) {
  expectPlace("#ifdef W\n#include <w>\n#else\n#include <u>\n#endif\n@USE");
  expectPlace("#include <a>\n@#if A\n#include <b>\nUSE\n#else\nUSE\n#endif\n");
  expectPlace("#include <a>\n@#if A\n#include <b>\nint x;\n#endif\nUSE");
  expectPlace("#ifndef G\n#define G\n#include <a>\n@USE\n#endif\n");
}

TEST(PlaceInclude, StaysOutOfBraces) {
  expectPlace("#include <a>\n@extern \"C\" {\n#include <b>\n}\nUSE");
}

TEST(PlaceInclude, FollowsAGuardOrTheOpeningComment) {
  expectPlace("#pragma once\n@\nUSE", "\n#include \"H\"\n");
  expectPlace("#ifndef G\n#define G\n@USE\n#endif", "\n#include \"H\"\n\n");
  expectPlace("@#ifndef N\n#define N 4\n#endif\nUSE", "#include \"H\"\n\n");
  expectPlace("// a\n// b\n\n@// About f.\nUSE", "#include \"H\"\n\n");
  expectPlace("@// About f.\nUSE", "#include \"H\"\n\n");
}

TEST(PlaceInclude, ReadsDirectivesAsTheCompilerDoes) {
  expectPlace("/* a */ # /* b */ include <a> /* c\n */\n@USE",
              "#include \"H\"\n");
  expectPlace("#include \\\n <a>\n@auto s = R\"(\n#endif\n)\"; USE",
              "#include \"H\"\n");
}

TEST(PlaceInclude, KeepsAByteOrderMarkAndLineBreaks) {
  expectPlace("\xEF\xBB\xBF@USE\r\n", "#include \"H\"\r\n\r\n");
  expectPlace("\xEF\xBB\xBF#include <a> // \xE9\r\n@USE", "#include \"H\"\r\n");
}

TEST(Outline, CountsBracesInOneBranchAndNotInLiterals) {
  Outline Layout = outline("#if A\nvoid f() {\n#else\nvoid g() {\n#endif\n"
                           "#include <in/side.h>\n'{'; R\"(\n{)\"; }\n"
                           "#include \"outside.h\"");
  ASSERT_EQ(Layout.Directives.size(), 5U);
  EXPECT_EQ(Layout.Directives[3].Operand, "in/side.h");
  EXPECT_TRUE(Layout.Directives[3].IsInBraces);
  EXPECT_EQ(Layout.Directives[4].Operand, "outside.h");
  EXPECT_FALSE(Layout.Directives[4].IsInBraces);
}

} // namespace
} // namespace launchfix
