#include "Program/Mentions.h"
#include "Source/Paths.h"

namespace launchfix {

/// Whether the token at Name may begin the declarator of a kernel's prototype.
static bool isPrototype(llvm::ArrayRef<Token> Tokens, size_t Name) {
  if (Name == 0 || Name + 1 >= Tokens.size() || Tokens[Name + 1] != "(")
    return false;
  // A macro may stand for `void`, and an attribute may follow the parameters.
  const Token &Before = Tokens[Name - 1];
  return (Before == ")" || Before == "]" ||
          (Before.Is == Token::Word && Before != "return" &&
           Before != "else")) &&
         !isDefinition(Tokens, Name);
}

static std::string parametersAfter(llvm::ArrayRef<Token> Tokens, size_t Name) {
  std::string Text;
  for (const Token &T :
       Tokens.take_front(closingBracket(Tokens, Name + 1)).drop_front(Name + 1))
    Text += T.Text;
  return Text;
}

/// Whether the token at At is a brace, and not that of a namespace or a
/// linkage.
static bool opensBody(llvm::ArrayRef<Token> Tokens, size_t At) {
  if (Tokens[At] != "{" || Tokens[At].InDirective)
    return false;
  while (At-- > 0 && (Tokens[At].Is == Token::Word || Tokens[At] == "::"))
    if (Tokens[At] == "namespace")
      return false;
  return At >= Tokens.size() || Tokens[At].Is != Token::String;
}

/// Whether the name begins a launch, or ends a statement with its parameters.
static bool isPlainMention(llvm::ArrayRef<Token> Tokens, size_t Name) {
  llvm::ArrayRef<Token> Rest = Tokens.drop_front(Name + 1);
  if (!Rest.empty() && Rest.front() == "<")
    Rest = Rest.drop_until(
        [](const Token &T) { return T == "(" || T == "<<<" || T == ";"; });
  if (!Rest.empty() && Rest.front() == "(")
    Rest = Rest.drop_front(std::min(closingBracket(Rest, 0) + 1, Rest.size()));
  return !Rest.empty() &&
         (Rest.front() == ";" || Rest.front() == "<<<" || Rest.front() == "<<");
}

Mentions::Mentions(Repository &Files, llvm::StringRef File,
                   llvm::StringRef Name) {
  llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
  size_t BodyEnd = 0;
  for (auto [At, T] : llvm::enumerate(Tokens)) {
    if (At >= BodyEnd && opensBody(Tokens, At))
      BodyEnd = closingBracket(Tokens, At);
    if (T != Name || (At > 0 && Tokens[At - 1] == "."))
      continue;
    Words.push_back(Files.placeOf(File, T));
    const bool IsUnclear =
        (At >= BodyEnd || T.InDirective) && !isPlainMention(Tokens, At);
    if (IsUnclear || isDefinition(Tokens, At))
      MayDefine.push_back(Words.back());
    if (isDefinition(Tokens, At))
      Definitions.insert(parametersAfter(Tokens, At));
    else if (isPrototype(Tokens, At))
      Prototypes.insert(parametersAfter(Tokens, At));
    else if (!IsUnclear)
      Uses = true;
    if (!Launch && At + 1 < Tokens.size() && Tokens[At + 1] == "<<<")
      Launch = Words.back();
  }
}

bool areSeparatePrograms(Repository &Files, const std::string &User,
                         const std::string &Definer, llvm::StringRef Name) {
  auto HasMain = [&](const std::string &File) {
    return !Mentions(Files, File, "main").Definitions.empty();
  };
  if (User != Definer && HasMain(Definer) && HasMain(User))
    return true;
  bool HasOwnDefinition = false, HasOwnUse = false;
  for (const std::string &File : Files.mentioning(Name)) {
    if (!HasOwnDefinition && distance(User, File) < distance(User, Definer))
      HasOwnDefinition = !Mentions(Files, File, Name).Definitions.empty();
    if (!HasOwnUse && distance(Definer, File) < distance(Definer, User))
      HasOwnUse = Mentions(Files, File, Name).Uses;
  }
  return HasOwnDefinition && HasOwnUse;
}

} // namespace launchfix
