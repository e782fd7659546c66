#include "Program/Mentions.h"
#include "Project/Splices.h"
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
  for (const Token &T : llvm::reverse(Tokens.take_front(At)))
    if (T == "namespace" || (T.Is != Token::Word && T != "::"))
      return T != "namespace" && T.Is != Token::String;
  return true;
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

/// The tokens of a statement that come before the one at At.
static llvm::ArrayRef<Token> statementBefore(llvm::ArrayRef<Token> Tokens,
                                             size_t At) {
  size_t Begin = At;
  while (Begin > 0 && !Tokens[Begin - 1].InDirective &&
         !llvm::is_contained({";", "{", "}"}, Tokens[Begin - 1].Text))
    --Begin;
  return Tokens.slice(Begin, At - Begin);
}

/// Whether a word that is neither a definition nor a plain prototype may
/// declare a function. Outside a body, all may but the name of a parameter.
static bool mayDeclare(llvm::ArrayRef<Token> Tokens, size_t At, bool InBody) {
  llvm::ArrayRef<Token> Before = statementBefore(Tokens, At);
  llvm::StringRef Next = At + 1 < Tokens.size() ? Tokens[At + 1].Text : "";
  if (Next == "<<<")
    return false;
  if (Tokens[At].InDirective)
    return true;
  if (InBody)
    return !Before.empty() &&
           llvm::is_contained({"extern", "__global__", "void"},
                              Before.front().Text);
  return llvm::count(Before, "(") <= llvm::count(Before, ")") ||
         !llvm::is_contained({",", ")", "=", "["}, Next) ||
         (Before.back().Is != Token::Word && Before.back() != "*" &&
          Before.back() != "&");
}

Mentions::Mentions(Repository &Files, llvm::StringRef File,
                   llvm::StringRef Name) {
  llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
  // A prototype is the file's own if a kernel is defined in the same words,
  // with no namespace opened or closed between the two.
  std::set<std::pair<unsigned, std::string>> Declared, Defined;
  unsigned Scope = 0;
  int Conditionals = 0;
  size_t BodyEnd = 0;
  for (auto [At, T] : llvm::enumerate(Tokens)) {
    if (At >= BodyEnd && opensBody(Tokens, At))
      BodyEnd = closingBracket(Tokens, At);
    else if (At > BodyEnd && (T == "{" || T == "}"))
      ++Scope;
    if (At > 0 && T.InDirective && Tokens[At - 1].StartsLine)
      Conditionals += T.Text.starts_with("if") - (T == "endif");
    if (!spells(T.Text, Name) || (At > 0 && Tokens[At - 1] == "."))
      continue;
    Words.push_back(Files.placeOf(File, T));
    const bool InBody = At < BodyEnd;
    const bool IsUnclear =
        (!InBody || T.InDirective) && !isPlainMention(Tokens, At);
    if (IsUnclear || isDefinition(Tokens, At))
      MayDefine.push_back(Words.back());
    if (isDefinition(Tokens, At)) {
      HasDefinition = true;
      if (!InBody && !T.InDirective && Conditionals == 0 &&
          Tokens[At - (At > 0)] != "::" &&
          llvm::is_contained(statementBefore(Tokens, At), "__global__"))
        Defined.emplace(Scope, parametersAfter(Tokens, At));
    } else if (isPrototype(Tokens, At)) {
      HasPrototype = true;
      Declared.emplace(Scope, parametersAfter(Tokens, At));
    } else {
      Uses |= !IsUnclear;
      MayImport |= mayDeclare(Tokens, At, InBody);
    }
    if (!Launch && At + 1 < Tokens.size() && Tokens[At + 1] == "<<<")
      Launch = Words.back();
  }
  HasOwnKernel = !Defined.empty();
  MayImport |= !llvm::includes(Defined, Declared);
}

bool areSeparatePrograms(Repository &Files, const std::string &User,
                         const std::string &Definer, llvm::StringRef Name) {
  auto HasMain = [&](const std::string &File) {
    return Mentions(Files, File, "main").HasDefinition;
  };
  if (User != Definer && HasMain(Definer) && HasMain(User))
    return true;
  bool HasOwnDefinition = false, HasOwnUse = false;
  for (const std::string &File : Files.mentioning(Name)) {
    if (!HasOwnDefinition && distance(User, File) < distance(User, Definer))
      HasOwnDefinition = Mentions(Files, File, Name).HasDefinition;
    if (!HasOwnUse && distance(Definer, File) < distance(Definer, User))
      HasOwnUse = Mentions(Files, File, Name).Uses;
  }
  return HasOwnDefinition && HasOwnUse;
}

} // namespace launchfix
