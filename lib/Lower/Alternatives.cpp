#include "Lower/Alternatives.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

/// The tokens of the directive that begins at At, after its `#`.
static llvm::ArrayRef<Token> directiveAt(llvm::ArrayRef<Token> Tokens,
                                         size_t At) {
  return Tokens.drop_front(std::min(At + 1, Tokens.size()))
      .take_until([](const Token &T) { return T.StartsLine; });
}

/// Whether the word at At may be what a declaration declares, other than a
/// variable of a plain arithmetic type.
static bool mayMeanMore(llvm::ArrayRef<Token> Tokens, size_t At) {
  const Token &Before = Tokens[At ? At - 1 : 0], &Next = Tokens[At + 1];
  if (Tokens[At] == "operator")
    return true;
  if (At == 0 || Before.InDirective ||
      !llvm::is_contained({"(", "=", ";", ",", "{", "[", "<", ":"}, Next.Text))
    return false;
  size_t Begin = At;
  while (Begin > 0 && !Tokens[Begin - 1].InDirective &&
         !llvm::is_contained({";", "{", "}", "(", "="}, Tokens[Begin - 1].Text))
    --Begin;
  llvm::ArrayRef<Token> Type = Tokens.slice(Begin, At - Begin);
  // Within parentheses and after `=`, names are used.
  if (Type.empty() ||
      (Begin > 0 && (Tokens[Begin - 1] == "(" || Tokens[Begin - 1] == "=")))
    return Before == "}";
  const bool IsNumber =
      Next != "(" && llvm::all_of(Type, [](const Token &T) {
        return llvm::is_contained({"static", "const", "constexpr", "unsigned",
                                   "int", "long", "size_t", "float", "double"},
                                  T.Text);
      });
  return !IsNumber && Type.front() != "return" &&
         (Before.Is == Token::Word ||
          llvm::is_contained({"*", "&", "&&", ">", ","}, Before.Text) ||
          (Before == "::" && Type.size() > 2));
}

void Alternatives::scan(llvm::ArrayRef<Token> Tokens) {
  size_t BodyEnd = 0;
  bool InTypedef = false;
  for (size_t At = 0; At + 1 < Tokens.size(); ++At) {
    const Token &T = Tokens[At], &Next = Tokens[At + 1];
    if (T.InDirective) {
      llvm::ArrayRef<Token> Line = directiveAt(Tokens, At);
      if (!T.StartsLine || Line.size() < 2)
        continue;
      if (Line[0] == "define")
        Macros[Line[1].Text].push_back(readMacro(Line.drop_front()));
      if (Line[0] == "include" && Line[1].Is == Token::String)
        Includes.push_back(Line[1].Text.trim('"'));
      else if (Line[0] == "include" && Line[1] == "<")
        Includes.push_back(llvm::StringRef(Line[1].Text.begin(),
                                           Line.back().end() - Line[1].Offset)
                               .trim("<>"));
      continue;
    }
    InTypedef = T == "typedef" || (InTypedef && T != ";");
    if (At < BodyEnd || T.Is != Token::Word)
      continue;
    if (mayMeanMore(Tokens, At))
      MayMeanMore.insert(T.Text);
    if (isDefinition(Tokens, At)) {
      Declared.insert(T.Text);
      size_t Open = closingBracket(Tokens, At + 1);
      while (Tokens[Open] != "{")
        ++Open;
      BodyEnd = closingBracket(Tokens, Open);
    } else if (Next == "=" || Next == "{" || (InTypedef && Next == ";")) {
      Declared.insert(T.Text);
    }
  }
}

bool isDeadBranch(llvm::ArrayRef<Token> Tokens) {
  llvm::ArrayRef<Token> Test = directiveAt(Tokens, 0);
  if (Test.size() == 2 && Test[0] == "if" && Test[1] == "0") {
    int Depth = 0;
    for (size_t At = 0; At + 1 < Tokens.size(); ++At) {
      if (!Tokens[At].StartsLine || Tokens[At] != "#")
        continue;
      llvm::StringRef Directive = Tokens[At + 1].Text;
      Depth += Directive.starts_with("if") - (Directive == "endif");
      if (Depth == 1 && Directive.starts_with("elif"))
        return false;
    }
    return true;
  }
  llvm::ArrayRef<Token> Next = directiveAt(Tokens, Test.size() + 1);
  return Test.size() > 1 && (Test[0] == "ifndef" || Test[1] == "!") &&
         Next.size() == 2 && Next[0] == "define" &&
         llvm::is_contained(Test, Next[1].Text);
}

} // namespace launchfix
