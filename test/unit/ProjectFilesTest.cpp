// The front end's own parsers: chevrons, flags, Makefiles and .gitignore.

#include "Frontend/Chevrons.h"
#include "Project/IgnoreRules.h"
#include "Project/Makefile.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace launchfix;
using llvm::StringRef;

namespace {

TEST(Chevrons, AreJoinedAtTheSameLength) {
  EXPECT_EQ(respellChevrons("k << <a, b >> > (x);"), "k <<< a, b >>>  (x);");
  EXPECT_EQ(respellChevrons("k< < <a, b> > >(x);"), "k<<<  a, b>>>  (x);");
  EXPECT_EQ(respellChevrons("k<<<a, b>> >(x);"), "k<<<a, b>>> (x);");
  EXPECT_EQ(respellChevrons("k<T> << <f(n >> 1), s<T> >> >();"),
            "k<T> <<< f(n >> 1), s<T> >>> ();");
}

TEST(Chevrons, KeepCommentsAndLines) {
  EXPECT_EQ(respellChevrons("k<</*<*/<a, b>>\r\n>();"),
            "k<<</*<*/a, b>>>\r\n();");
  EXPECT_EQ(respellChevrons("#define L k<< \\\n <1, 2>> \\\n >()"),
            "#define L k<<< \\\n 1, 2>>> \\\n ()");
}

TEST(Chevrons, ElsewhereAreLeftAlone) {
  for (std::string Text :
       {"friend S &operator<< <T>(S &, A<B<C<T>> >);", "A<B<C<int> > > x;",
        "puts(\"<< < >> >\"); // << <", "R\"(\n<< <\n)\"",
        "a << b < c >> d > e", "k<<<f(A<B<C<int> > >()), 1>>>();",
        "k<<<1; A<B<C<int>> > x;", ""})
    EXPECT_EQ(respellChevrons(Text), Text);
}

std::string describe(const CompileFlags &Flags) {
  llvm::SmallVector<std::string> Words;
  for (const std::string &Folder : Flags.IncludeFolders)
    Words.push_back("-I" + Folder);
  for (const std::string &Folder : Flags.SystemFolders)
    Words.push_back("-isystem" + Folder);
  for (const MacroFlag &Macro : Flags.Macros)
    Words.push_back(Macro.spelling());
  for (const std::string &Header : Flags.ForcedIncludes)
    Words.push_back("-include" + Header);
  if (Flags.Standard != 17)
    Words.push_back("-std" + std::to_string(Flags.Standard));
  return llvm::join(Words, " ");
}

std::string translate(StringRef Command) {
  CompileFlags Flags;
  llvm::vfs::InMemoryFileSystem Empty;
  Flags.add(Empty, splitCommand(Command), "/p");
  return describe(Flags);
}

TEST(CompileFlags, ReadEverySpelling) {
  EXPECT_EQ(translate("nvcc -Ia -I b -I=c --include-path d,../e -isystem=/s"),
            "-I/p/a -I/p/b -I/p/c -I/p/d -I/e -isystem/s");
  EXPECT_EQ(translate("-DA -D B=2 --define-macro=C,D=1 -UE --pre-include x.h"),
            "-DA -DB=2 -DC -DD=1 -UE -includex.h");
  EXPECT_EQ(translate("-G -DA -Xcompiler -fPIC,-DB -Xcompiler='-O2 -Ic'"),
            "-I/p/c -DA -DB");
  EXPECT_EQ(translate("--std c++20"), "-std20");
  EXPECT_EQ(translate("-std=c++11"), "");
}

TEST(CompileFlags, KeepCommasThatBelongToAMacro) {
  EXPECT_EQ(translate("'-DF(a,b)=a' -DS=1,2 '-DT=A<x,y>' '-DU=a\\\\,b'"),
            "-DF(a,b)=a -DS=1,2 -DT=A<x,y> -DU=a,b");
}

TEST(CompileFlags, DropEverythingElse) {
  EXPECT_EQ(translate("-Xclang -load -Xclang -Dx.so -fplugin=x.so -MD -MF d -o "
                      "o -include-pch p -Werror -ccbin cc -Xptxas -Dx -gencode "
                      "arch=compute_80,code=sm_80 -D1 -D"),
            "");
}

std::string fromMakefile(StringRef Text, StringRef File = "/p/a.cu") {
  llvm::vfs::InMemoryFileSystem Empty;
  std::optional<CompileFlags> Flags =
      Makefile(Empty, Text, "/p").flagsFor(File);
  return Flags ? describe(*Flags) : "none";
}

TEST(Makefile, ExpandsVariablesAsMakeDoes) {
  EXPECT_EQ(fromMakefile("N = 1\r\nNOW := $(N)\nN = 2\nN ?= 3\n"
                         "F = -DNOW=$(NOW) \\\n\t-DLATE=${N} # -DNO\n"
                         "export F += -I$(CURDIR)/inc\n"
                         "a: a.cu\n\t@$(CUDA)/bin/nvcc $F $<\n"),
            "-I/p/inc -DNOW=1 -DLATE=2");
}

TEST(Makefile, FollowsConditionals) {
  EXPECT_EQ(fromMakefile("M = b\nifeq ($(M),a)\nF = -DA\nifndef X\nF = -DX\n"
                         "endif\nelse ifeq \"$(M)\" \"b\"\nF = -DB\nelse\n"
                         "F = -DC\nendif\ndefine T\nF = -DT\nendef\n"
                         "all:\n\tnvcc $(F)\n"),
            "-DB");
}

TEST(Makefile, PrefixesLists) {
  EXPECT_EQ(
      fromMakefile("D = a b\nall:\n\tnvcc $(addprefix -I,$(D)) $(patsubst "
                   "%,-D%,X) $(foreach d, c,-I$(d)) $(shell echo -DY)\n"),
      "-I/p/a -I/p/b -I/p/c -DX");
}

TEST(Makefile, HasTheCommonFunctions) {
  for (std::string Form :
       {"D = B=2\nF = $(D:%=-D%)", "D = -DB=1\nF = $(D:1=2)",
        "F = $(subst 1,2,-DB=1)", "F = $(filter -DB%,-DA -DB=2)",
        "F = $(filter-out -DA,-DA -DB=2)", "F = $(if $(A),-DA,-DB=2)",
        "F = $(or $(A),-DB=2)", "F = $(and x,-DB=2)", "F = -DB=$(words a b)",
        "F = -DB=$(word 2,1 2 3)", "F = -DB=$(basename $(notdir a/2.o))",
        "F = $(addsuffix =2,-DB)", "G = -D$(1)=$2\nF = $(call G,B,2)",
        "ifeq ($(findstring x,axb),x)\nF = -DB=2\nendif",
        "define F\n-DB=2\nendef", "override F = -DB=2\nF = -DA",
        "define T\nF = -D$1=$$(N)\nendef\n$(eval $(call T,B))\nN = 2",
        "F := -DB=$(N)2\nF += $(M)\nN = 1\nM = -DA"})
    EXPECT_EQ(fromMakefile(Form + "\na.o: a.cu ; nvcc $(F) -c $<\n"), "-DB=2")
        << Form;
}

TEST(Makefile, GivesATargetItsVariables) {
  std::string Text = "F = -DALL\napp: a.o b.o\napp: F += -DAPP\n"
                     "debug: F += -DDEBUG\ndebug: app\na.o: F += -DA\n"
                     "%.o: F += -DANY\n%.o: %.cu\n\tnvcc $(F) -c $<\n";
  EXPECT_EQ(fromMakefile(Text), "-DALL -DAPP -DANY -DA");
  EXPECT_EQ(fromMakefile(Text, "/p/b.cu"), "-DALL -DAPP -DANY");
}

TEST(Makefile, SetsTheSwitchThatBuildsTheFile) {
  std::string Text = "GPU = 0\nO = b.o\nifdef DEBUG\nF += -DDEBUG\nendif\n"
                     "ifeq ($(GPU), 1)\nF += -DGPU\nO += a.o\nendif\n"
                     "all: $(O)\n%.o: %.cu\n\tnvcc $(F) -c $<\n";
  EXPECT_EQ(fromMakefile(Text), "-DGPU");
  EXPECT_EQ(fromMakefile(Text, "/p/b.cu"), "");
  EXPECT_EQ(fromMakefile("ifdef CUDA\nall:\n\tnvcc -DC *.cu\nendif\n"), "-DC");
}

TEST(Makefile, PicksTheCommandForTheFile) {
  std::string Named = "b: b.cu\n\tnvcc -Ii -DB $<\na: a.cu\n\tgcc -DG\n"
                      "\tnvcc -DA $<\n";
  EXPECT_EQ(fromMakefile(Named), "-DA");
  EXPECT_EQ(fromMakefile(Named, "/p/c.cu"), "-I/p/i");
  EXPECT_EQ(fromMakefile(Named + "%.o: %.cu\n\t$(NVCC) -DP\n", "/p/c.cu"),
            "-DP");
  EXPECT_EQ(fromMakefile("NVCCFLAGS = -DV\ninclude gone.mk\n"), "-DV");
  EXPECT_EQ(fromMakefile("all:\n\tgcc -DG\n"), "none");
}

TEST(Makefile, EndsOnCircularVariables) {
  EXPECT_EQ(
      fromMakefile("A = $(A) $(A) $(A)\nall:\n\tnvcc $(A)\n\tnvcc -DX a.cu\n"),
      "-DX");
}

TEST(IgnoreRules, MatchAsGitDoes) {
  IgnoreRules Rules;
  Rules.add("/r", "# c\n*.gen.cu\r\n!keep.gen.cu\nbuild/\n/top.cu \n"
                  "a/**/z.cu\nd/*.cu\nall/**\n");
  Rules.add("/r/a", "!b/z.cu\n");
  for (StringRef Path : {"/r/a/x.gen.cu", "/r/top.cu", "/r/a/z.cu",
                         "/r/a/c/d/z.cu", "/r/d/x.cu", "/r/all/x.cu"})
    EXPECT_TRUE(Rules.ignores(Path, false)) << Path.str();
  for (StringRef Path : {"/r/a/keep.gen.cu", "/r/a/top.cu", "/r/a/b/z.cu",
                         "/r/d/e/x.cu", "/r/a/build", "/r/all"})
    EXPECT_FALSE(Rules.ignores(Path, false)) << Path.str();
  EXPECT_TRUE(Rules.ignores("/r/a/build", true));
}

} // namespace
