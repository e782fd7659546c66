#include "Project/MakeVariables.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

static constexpr unsigned MaxDepth = 32;

static bool isMark(char C) { return C == UnknownMark || C == GuessMark; }

bool hasMarks(StringRef Text) { return any_of(Text, isMark); }

std::string withoutMarks(StringRef Text) {
  std::string Plain = Text.str();
  erase_if(Plain, isMark);
  return Plain;
}

size_t findOutsideBrackets(StringRef Text, StringRef Wanted) {
  unsigned Open = 0;
  for (size_t At = 0; At != Text.size(); ++At) {
    char C = Text[At];
    if (Open == 0 && Wanted.contains(C))
      return At;
    if (C == '(' || C == '{')
      ++Open;
    else if (Open > 0 && (C == ')' || C == '}'))
      --Open;
  }
  return StringRef::npos;
}

SmallVector<StringRef> wordsOf(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words);
  return Words;
}

std::optional<StringRef> matchPattern(StringRef Pattern, StringRef Word) {
  auto [Before, After] = Pattern.split('%');
  if (Word.consume_front(Before) && Word.consume_back(After) &&
      (Word.empty() || Pattern.contains('%')))
    return Word;
  return std::nullopt;
}

MakeVariables::MakeVariables(FileSystem &FS, StringRef Folder)
    : FS(FS), Folder(Folder) {
  Values["CURDIR"] = Values["PWD"] = {Folder.str(), /*IsExpanded=*/true};
  Values["MAKEFILE_LIST"] = {"./Makefile"};
  Values["NVCC"] = {"nvcc"};
}

void MakeVariables::assign(const Assignment &Given) {
  const bool IsDefined = Values.contains(Given.Name);
  Variable New = Values.lookup(Given.Name);
  if ((New.Overrides && !Given.Overrides) ||
      (Given.Operator == "?" && IsDefined))
    return;
  if (Given.Operator != "+")
    New = {"", Given.Operator == ":"};
  else if (!New.Value.empty())
    New.Value += ' ';
  if (Given.Operator == "!")
    New.Value = "$(shell " + Given.Value + ")";
  else if (New.Value.size() < MaxValueBytes)
    New.Value += New.IsExpanded ? expand(Given.Value) : Given.Value;
  New.Overrides = Given.Overrides;
  Values[Given.Name] = std::move(New);
}

void MakeVariables::doubt(StringRef Name) {
  if (auto It = Values.find(Name); It != Values.end())
    It->second.Value += GuessMark;
}

std::string MakeVariables::expand(StringRef Text) {
  if (Depth == MaxDepth || Text.size() >= BytesLeft)
    return {UnknownMark};
  BytesLeft -= Text.size() + 1;
  ++Depth;
  std::string Result;
  while (!Text.empty() && Result.size() < MaxValueBytes) {
    auto [Plain, Rest] = Text.split('$');
    Result += Plain;
    if (Rest.consume_front("(") || Rest.consume_front("{")) {
      StringRef Inside = Rest.take_front(findOutsideBrackets(Rest, ")}"));
      Result += reference(Inside);
      Text = Rest.substr(Inside.size() + 1);
    } else {
      Result += Rest.starts_with("$") ? "$" : valueOf(Rest.take_front().str());
      Text = Rest.substr(1);
    }
  }
  --Depth;
  BytesLeft -= std::min(BytesLeft, Result.size());
  return Result;
}

std::string MakeVariables::reference(StringRef Inside) {
  size_t End = findOutsideBrackets(Inside, " \t:");
  StringRef Name = Inside.take_front(End), Rest = Inside.substr(End);
  if (Rest.empty())
    return valueOf(withoutMarks(expand(Name)));
  if (!Rest.consume_front(":"))
    return call(Name, Rest.ltrim());
  // $(SOURCES:.cu=.o)
  auto [From, To] = Rest.split('=');
  StringRef Stem = From.contains('%') ? "" : "%";
  return call("patsubst",
              (Stem + From + "," + Stem + To + ",$(" + Name + ")").str());
}

std::string MakeVariables::valueOf(const std::string &Name) {
  if (!Expanding.insert(Name).second)
    return "";
  Variable Found = Values.lookup(Name);
  std::string Value = Found.IsExpanded ? Found.Value : expand(Found.Value);
  Expanding.erase(Name);
  if (Name != "NVCC")
    return Value;
  // However a Makefile finds the compiler, this is what it is after.
  return "nvcc " + withoutMarks(Value);
}

} // namespace launchfix
