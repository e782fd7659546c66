#include "Project/Makefile.h"
#include "Project/MakeVariables.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchfix {
namespace {

/// For a Makefile whose rules are in a file that is not there.
constexpr StringLiteral UsualVariables =
    "nvcc $(NVCCFLAGS) $(NVCC_FLAGS) $(CUFLAGS) $(CUDAFLAGS) $(CUDA_FLAGS) "
    "$(CUDACCFLAGS) $(CPPFLAGS) $(INCLUDES)";

/// Both as they were written.
struct Recipe {
  std::string Rule;
  std::string Line;
};

/// The first pass of make: assignments, conditionals and includes.
class Reader {
public:
  Reader(FileSystem &FS, StringRef Folder)
      : Variables(Folder), FS(FS), Folder(Folder) {}

  void read(StringRef Text) {
    std::string Line;
    for (StringRef Part : split(Text, '\n')) {
      Part.consume_back("\r");
      bool Continues = Part.consume_back("\\");
      Line.append(Part).append(" ");
      if (!Continues)
        readLine(std::exchange(Line, ""));
    }
  }

  MakeVariables Variables;
  std::vector<Recipe> Recipes;

private:
  enum class Branch { Taken, Waiting, Past };

  bool isActive() const {
    return Branches.empty() || Branches.back() == Branch::Taken;
  }

  void readLine(StringRef Line) {
    if (Line.starts_with("\t") && !Rule.empty()) {
      if (isActive())
        Recipes.push_back({Rule, Line.str()});
      return;
    }
    Line = Line.split('#').first.trim();
    auto [Keyword, Rest] = getToken(Line, " \t(");
    if (Keyword == "define" || InDefine)
      InDefine = Keyword != "endef";
    else if (Line.empty() || readConditional(Keyword, Rest) || !isActive())
      return;
    else if (is_contained({"include", "-include", "sinclude"}, Keyword))
      include(Rest);
    else
      readStatement(Keyword == "export" || Keyword == "override" ? Rest : Line);
  }

  bool readConditional(StringRef Keyword, StringRef Rest) {
    if (is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, Keyword)) {
      Branches.push_back(isActive() ? test(Keyword, Rest) : Branch::Past);
    } else if (Keyword == "else" && !Branches.empty()) {
      auto [Next, Condition] = getToken(Rest, " \t(");
      Branches.back() = Branches.back() == Branch::Waiting
                            ? test(Next, Condition)
                            : Branch::Past;
    } else if (Keyword == "endif" && !Branches.empty()) {
      Branches.pop_back();
    } else {
      return false;
    }
    return true;
  }

  Branch test(StringRef Keyword, StringRef Condition) {
    Condition = Condition.trim();
    bool Holds = true;
    if (Keyword.ends_with("def")) {
      Holds = !Variables.expand(("$(" + Condition + ")").str()).empty();
    } else if (Keyword.ends_with("eq")) {
      bool InBrackets =
          Condition.consume_front("(") && Condition.consume_back(")");
      size_t Middle = findOutsideBrackets(Condition, InBrackets ? "," : " ");
      StringRef Left = Condition.take_front(Middle);
      Holds = operand(Left) == operand(Condition.substr(Left.size() + 1));
    }
    return Holds != Keyword.starts_with("ifn") ? Branch::Taken
                                               : Branch::Waiting;
  }

  std::string operand(StringRef Text) {
    return StringRef(Variables.expand(Text)).trim(" \t\"'").str();
  }

  void include(StringRef Names) {
    for (const std::string &Name : splitCommand(Variables.expand(Names))) {
      std::string Path = realPath(FS, joinPath(Folder, Name));
      if (Included.insert(Path).second)
        if (auto Text = readRegularFile(FS, Path))
          read(*Text);
    }
  }

  void readStatement(StringRef Line) {
    Rule.clear();
    size_t Equals = findOutsideBrackets(Line, "=");
    StringRef Left = Line.take_front(Equals);
    StringRef Name = Left.rtrim(":?+!");
    bool IsRule = findOutsideBrackets(Name, ":") != StringRef::npos;
    if (Equals == StringRef::npos)
      Rule = Line.take_front(MaxRuleBytes);
    else if (!IsRule)
      Variables.assign(Variables.expand(Name.trim()),
                       Left.substr(Name.size(), 1),
                       Line.substr(Equals + 1).trim());
  }

  static constexpr size_t MaxRuleBytes = 16 << 10;
  FileSystem &FS;
  StringRef Folder;
  std::vector<Branch> Branches;
  StringSet<> Included;
  /// The rule that a line with a tab would belong to.
  std::string Rule;
  bool InDefine = false;
};

bool isNvcc(StringRef Word) {
  return sys::path::filename(Word.ltrim("@-")) == "nvcc";
}

} // namespace

Makefile::Makefile(FileSystem &FS, StringRef Text, StringRef Folder)
    : FS(FS), Folder(Folder) {
  Reader Make(FS, Folder);
  Make.read(Text);
  for (const Recipe &Step : Make.Recipes) {
    Command Next{splitCommand(Make.Variables.expand(Step.Line))};
    if (none_of(Next.Words, isNvcc))
      continue;
    std::string Rule = Make.Variables.expand(Step.Rule);
    SmallVector<StringRef> Mentioned(Next.Words.begin(), Next.Words.end());
    SplitString(Rule, Mentioned, " \t:");
    for (StringRef Word : Mentioned)
      if (Word.ends_with("%.cu") || Word.ends_with("*.cu") || Word == ".cu.o")
        Next.IsPattern = true;
      else if (Word.ends_with(".cu"))
        Next.Sources.push_back(sys::path::filename(Word).str());
    Commands.push_back(std::move(Next));
  }
  if (Commands.empty())
    if (Command Usual{splitCommand(Make.Variables.expand(UsualVariables))};
        Usual.Words.size() > 1)
      Commands.push_back(std::move(Usual));
}

std::optional<CompileFlags> Makefile::flagsFor(StringRef File) const {
  auto Fit = [&](const Command &C) {
    return is_contained(C.Sources, sys::path::filename(File)) ? 2 : C.IsPattern;
  };
  auto Best = max_element(Commands, [&](const Command &A, const Command &B) {
    return Fit(A) < Fit(B);
  });
  if (Best == Commands.end())
    return std::nullopt;
  CompileFlags Flags;
  Flags.add(FS, Best->Words, Folder);
  // Another program's folders may help, but its macros would mislead.
  if (Fit(*Best) == 0 && !Best->Sources.empty() && File.ends_with(".cu"))
    Flags.Macros.clear();
  return Flags;
}

} // namespace launchfix
