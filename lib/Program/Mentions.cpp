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

Mentions::Mentions(Repository &Files, llvm::StringRef File,
                   llvm::StringRef Name) {
  llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
  for (auto [At, T] : llvm::enumerate(Tokens)) {
    if (T.Is == Token::String && T.Text.trim("\"'") == Name)
      Strings.push_back(Files.placeOf(File, T));
    if (T != Name || (At > 0 && Tokens[At - 1] == "."))
      continue;
    Words.push_back(Files.placeOf(File, T));
    if (isDefinition(Tokens, At))
      Definitions.insert(parametersAfter(Tokens, At));
    else if (isPrototype(Tokens, At))
      Prototypes.insert(parametersAfter(Tokens, At));
    else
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
