#include "Project/MakeRules.h"
#include "Source/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {
namespace {

constexpr size_t MaxSwitches = 32;
constexpr unsigned MaxNesting = 32;

bool isInName(char C) { return isAlnum(C) || C == '_'; }

/// None, unless Line is `NAME = value` or the like.
std::optional<Assignment> readAssignment(StringRef Line) {
  Assignment Found;
  for (auto Word = getToken(Line);
       is_contained({"export", "override", "private"}, Word.first);
       Word = getToken(Line = Word.second))
    Found.Overrides |= Word.first == "override";
  size_t Equals = findOutsideBrackets(Line, "=");
  StringRef Left = Line.take_front(Equals), Name = Left.rtrim(":?+!");
  if (Equals == Line.npos || findOutsideBrackets(Name, ":;") != Name.npos)
    return std::nullopt;
  Found.Name = Name.trim();
  Found.Operator = Left.substr(Name.size(), 1);
  Found.Value = Line.substr(Equals + 1).trim();
  return Found;
}

class Reader {
public:
  Reader(FileSystem &FS, StringRef Folder, MakeRules &Out)
      : FS(FS), Folder(Folder), Out(Out) {}

  void read(StringRef Text) {
    if (Nesting == MaxNesting)
      return;
    ++Nesting;
    std::string Line;
    for (StringRef Part : split(Text, '\n')) {
      Part.consume_back("\r");
      bool Continues = Part.consume_back("\\");
      Line.append(Part).append(" ");
      if (Continues)
        continue;
      readLine(std::exchange(Line, ""));
      for (const std::string &More : std::exchange(Out.Variables.Evaluated, {}))
        read(More);
    }
    --Nesting;
  }

private:
  struct Branch {
    enum { Taken, Waiting, Past } Is;
    /// Whether it, or one around it, tests what a command would have told.
    bool IsGuess = false;
  };

  bool isActive() const {
    return Branches.empty() || Branches.back().Is == Branch::Taken;
  }
  bool isGuess() const { return !Branches.empty() && Branches.back().IsGuess; }

  void readLine(StringRef Line) {
    if (Defining && getToken(Line).first == "endef")
      return assign(*std::exchange(Defining, std::nullopt));
    if (Defining) {
      Defining->Value += (Defining->Value.empty() ? "" : "\n") + Line.str();
      return;
    }
    if (isGuess())
      for (StringRef Rest : drop_begin(split(Line, "-D")))
        Out.UnknownMacros.push_back(Rest.take_while(isInName).str());
    if (Line.starts_with("\t") && IsInRule) {
      if (isActive())
        Out.Rules.back().Recipe.push_back(Line.str());
      return;
    }
    Line = Line.split('#').first.trim();
    auto [Keyword, Rest] = getToken(Line, " \t(");
    if (Line.empty() || readConditional(Keyword, Rest))
      return;
    IsInRule &= !isActive();
    if (Keyword == "define" || getToken(Rest).first == "define")
      startDefinition(Line);
    else if (std::optional<Assignment> Given = readAssignment(Line))
      assign(std::move(*Given));
    else if (!isActive())
      return;
    else if (is_contained({"include", "-include", "sinclude"}, Keyword))
      include(Rest, /*IsNeeded=*/Keyword == "include");
    else
      readRule(Line);
  }

  void startDefinition(StringRef Line) {
    auto [Before, Name] = Line.split("define");
    Defining =
        readAssignment((Before + Name + (Name.contains('=') ? "" : "=")).str());
  }

  void assign(Assignment Given) {
    if (!isActive() && !isGuess())
      return;
    Given.Name = withoutMarks(Out.Variables.expand(Given.Name));
    if (isGuess())
      Given.Value += GuessMark;
    if (isActive())
      Out.Variables.assign(Given);
    else if (Given.Operator != "+")
      Out.Variables.doubt(Given.Name);
  }

  bool readConditional(StringRef Keyword, StringRef Rest) {
    if (is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, Keyword)) {
      Branches.push_back(isActive() ? test(Keyword, Rest)
                                    : Branch{Branch::Past, isGuess()});
    } else if (Keyword == "else" && !Branches.empty()) {
      auto [Next, Condition] = getToken(Rest, " \t(");
      Branches.back() = Branches.back().Is == Branch::Waiting
                            ? test(Next, Condition)
                            : Branch{Branch::Past, isGuess()};
    } else if (Keyword == "endif" && !Branches.empty()) {
      Branches.pop_back();
    } else {
      return false;
    }
    return true;
  }

  Branch test(StringRef Keyword, StringRef Condition) {
    Condition = Condition.trim();
    bool Holds = true, IsGuess = isGuess();
    auto Operand = [&](const Twine &Text) {
      std::string Value = Out.Variables.expand(Text.str());
      IsGuess |= hasMarks(Value);
      return StringRef(withoutMarks(Value)).trim(" \t\"'").str();
    };
    if (Keyword.ends_with("def")) {
      Holds = !Operand("$(" + Condition + ")").empty();
      addSwitch(Condition, "1");
    } else if (Keyword.ends_with("eq")) {
      bool InBrackets =
          Condition.consume_front("(") && Condition.consume_back(")");
      StringRef Left = Condition.take_front(
                    findOutsideBrackets(Condition, InBrackets ? "," : " ")),
                Right = Condition.substr(Left.size() + 1);
      if (!Left.contains('$'))
        std::swap(Left, Right);
      const std::string Wanted = Operand(Right);
      Holds = Operand(Left) == Wanted;
      addSwitch(Left.trim(" \t\"'$(){}"), !Holds          ? Wanted
                                          : Wanted == "1" ? "0"
                                                          : "1");
    }
    return {Holds != Keyword.starts_with("ifn") ? Branch::Taken
                                                : Branch::Waiting,
            IsGuess};
  }

  void addSwitch(StringRef Name, const std::string &Value) {
    if (all_of(Name, isInName) && Out.Switches.size() < MaxSwitches &&
        none_of(Out.Switches, [&](const Assignment &Old) {
          return Old.Name == Name && Old.Value == Value;
        }))
      Out.Switches.push_back({Name.str(), "", Value, /*Overrides=*/true});
  }

  std::vector<std::string> names(StringRef Text) {
    const std::string Plain = withoutMarks(Out.Variables.expand(Text));
    SmallVector<StringRef> Words;
    SplitString(Plain, Words, " \t\n:|");
    return {Words.begin(), Words.end()};
  }

  void include(StringRef Names, bool IsNeeded) {
    for (const std::string &Name : names(Names)) {
      std::string Path = realPath(FS, joinPath(Folder, Name));
      if (!Included.insert(Path).second)
        continue;
      if (auto Text = readRegularFile(FS, Path))
        read(*Text);
      else
        Out.IsIncomplete |= IsNeeded && !StringRef(Name).ends_with(".d");
    }
  }

  void readRule(StringRef Line) {
    StringRef Targets = Line.take_front(findOutsideBrackets(Line, ":"));
    StringRef Rest = Line.substr(Targets.size());
    MakeRule Rule{names(Targets)};
    if (!Rest.consume_front(":"))
      return;
    Rule.Specific = readAssignment(Rest);
    IsInRule = !Rule.Specific;
    if (IsInRule) {
      StringRef Needed = Rest.take_front(findOutsideBrackets(Rest, ";"));
      Rule.Prerequisites = names(Needed);
      Rule.Recipe.push_back(Rest.substr(Needed.size() + 1).str());
    }
    Out.Rules.push_back(std::move(Rule));
  }

  FileSystem &FS;
  StringRef Folder;
  MakeRules &Out;
  std::vector<Branch> Branches;
  StringSet<> Included;
  unsigned Nesting = 0;
  /// Whether a line with a tab belongs to the last rule.
  bool IsInRule = false;
  /// Between `define` and `endef`.
  std::optional<Assignment> Defining;
};

} // namespace

MakeRules readMakeRules(FileSystem &FS, StringRef Text, StringRef Folder,
                        ArrayRef<Assignment> Settings) {
  MakeRules Found{MakeVariables(FS, Folder)};
  for (const Assignment &Each : Settings)
    Found.Variables.assign(Each);
  Reader(FS, Folder, Found).read(Text);
  return Found;
}

} // namespace launchfix
