#include "Project/MakeVariables.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

static constexpr unsigned MaxDepth = 32;
static constexpr size_t MaxValueBytes = 256 << 10;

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

MakeVariables::MakeVariables(StringRef Folder) : Folder(Folder) {
  Values["CURDIR"] = Values["PWD"] = Folder;
  Values["MAKEFILE_LIST"] = "./Makefile";
  Values["NVCC"] = "nvcc";
}

void MakeVariables::assign(StringRef Name, StringRef Operator,
                           StringRef Value) {
  if (Operator == "+")
    Values[Name].append(" ").append(Value);
  else if (Operator == "?")
    Values.try_emplace(Name, Value);
  else if (Operator == ":")
    Values[Name] = expand(Value);
  else if (Operator.empty())
    Values[Name] = Value;
}

std::string MakeVariables::expand(StringRef Text) {
  if (Depth == MaxDepth || Text.size() >= BytesLeft)
    return "";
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
      Result += reference(Rest.take_front());
      Text = Rest.substr(1);
    }
  }
  --Depth;
  return Result;
}

std::string MakeVariables::reference(StringRef Inside) {
  size_t Space = findOutsideBrackets(Inside, " \t");
  if (Space != StringRef::npos)
    return call(Inside.take_front(Space), Inside.substr(Space).trim());
  std::string Name = expand(Inside);
  if (!Expanding.insert(Name).second)
    return "";
  std::string Value = expand(Values.lookup(Name));
  Expanding.erase(Name);
  // However a Makefile finds the compiler, this is what it is after.
  return Name == "NVCC" ? "nvcc " + Value : Value;
}

std::string MakeVariables::call(StringRef Function, StringRef Arguments) {
  if (Function == "shell")
    return Arguments == "pwd" ? Folder : "";
  if (is_contained({"abspath", "realpath", "strip", "sort", "wildcard",
                    "firstword", "lastword"},
                   Function))
    return expand(Arguments);
  if (Function == "dir")
    return StringRef(expand(Arguments)).rsplit('/').first.str() + "/";

  // The functions that put something before each word of a list.
  SmallVector<std::string, 3> Parts;
  while (!Arguments.empty() && Parts.size() < 3) {
    StringRef Part = Arguments.take_front(findOutsideBrackets(Arguments, ","));
    Parts.push_back(Part.trim().str());
    Arguments = Arguments.substr(Part.size() + 1);
  }
  std::string List, Prefix;
  if (Function == "addprefix" && Parts.size() == 2)
    std::tie(List, Prefix) = std::pair(Parts[1], Parts[0]);
  else if (Function == "patsubst" && Parts.size() == 3 && Parts[0] == "%")
    std::tie(List, Prefix) =
        std::pair(Parts[2], StringRef(Parts[1]).rtrim('%'));
  else if (Function == "foreach" && Parts.size() == 3)
    std::tie(List, Prefix) =
        std::pair(Parts[1], StringRef(Parts[2]).rsplit('$').first);
  List = expand(List);
  SmallVector<StringRef> Words;
  SplitString(List, Words);
  std::string Result;
  for (StringRef Word : Words)
    Result.append(expand(Prefix)).append(Word).append(" ");
  return Result;
}

} // namespace launchfix
