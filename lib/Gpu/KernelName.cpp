#include "Gpu/KernelName.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace launchfix {
namespace {

std::string replaceAll(const Regex &Pattern, StringRef Replacement,
                       std::string Text) {
  while (Pattern.match(Text))
    Text = Pattern.sub(Replacement, Text);
  return Text;
}

/// Takes a last "(...)" or "<...>" off Text, and returns what was inside.
std::optional<StringRef> takeBrackets(StringRef &Text, char Open, char Close) {
  if (Text.empty() || Text.back() != Close)
    return std::nullopt;
  int Depth = 0;
  for (size_t At = Text.size(); At-- > 0;) {
    Depth += int(Text[At] == Close) - int(Text[At] == Open);
    if (Depth == 0) {
      const StringRef Inside = Text.slice(At + 1, Text.size() - 1);
      Text = Text.take_front(At);
      return Inside;
    }
  }
  return std::nullopt;
}

/// A list of types and values, less all that the spellings differ in. None for
/// one with a lambda, whose names have nothing in common.
std::optional<std::string> essenceOf(std::optional<StringRef> List) {
  if (!List || List->contains("lambda") || List->contains("$_") ||
      List->contains("__nv_"))
    return std::nullopt;
  static const std::pair<Regex, StringRef> Rewrites[] = {
      {Regex("[A-Za-z_][A-Za-z0-9_]*::"), ""},
      {Regex("\\([A-Za-z0-9_ ]+\\)([-0-9])"), "\\1"}, // (unsigned int)128
      {Regex("([ <,-][0-9]+)[ul]+"), "\\1"},          // 128u
      {Regex("([ <,])false([ >,])"), "\\g<1>0\\2"},
      {Regex("([ <,])true([ >,])"), "\\g<1>1\\2"},
      {Regex("([ <,*(])(const|volatile|restrict|__restrict__)([ >,*&)])"),
       "\\1\\3"},
      {Regex("^ void $| "), ""},
  };
  std::string Text = " " + List->str() + " ";
  for (const auto &[Pattern, Replacement] : Rewrites)
    Text = replaceAll(Pattern, Replacement, Text);
  return Text;
}

} // namespace

KernelName::KernelName(StringRef Spelling) {
  // With -rdc, nvcc makes a static kernel's symbol unique by a prefix,
  // __nv_static_<length>_<file>_
  if (size_t Length = 0; Spelling.consume_front("__nv_static_") &&
                         !Spelling.consumeInteger(10, Length))
    Spelling = Spelling.substr(Length + 2);
  Demangled = demangle(Spelling);

  static const Regex Unnamed("(\\(anonymous namespace\\)|<?unnamed>)::");
  const std::string Plain = replaceAll(Unnamed, "", Demangled);
  StringRef Name = Plain;
  Name.consume_front("void ");
  const std::optional<StringRef> Types = takeBrackets(Name, '(', ')');
  Readable = Name;
  const std::optional<StringRef> Arguments = takeBrackets(Name, '<', '>');
  Path = "::" + Name.str();
  TemplateArguments = essenceOf(Arguments);
  // The profiler gives a template's parameters as T1, T2 and so on.
  if (!Arguments)
    Parameters = essenceOf(Types);
}

bool KernelName::mayBe(const KernelName &Other) const {
  auto Agree = [](const auto &A, const auto &B) { return !A || !B || A == B; };
  const bool OnlyOneIsTemplate = (TemplateArguments && Other.Parameters) ||
                                 (Parameters && Other.TemplateArguments);
  return (StringRef(Path).ends_with(Other.Path) ||
          StringRef(Other.Path).ends_with(Path)) &&
         !OnlyOneIsTemplate &&
         Agree(TemplateArguments, Other.TemplateArguments) &&
         Agree(Parameters, Other.Parameters);
}

} // namespace launchfix
