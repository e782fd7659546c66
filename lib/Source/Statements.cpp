#include "Source/Statements.h"
#include "Source/Brackets.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

Statements::Statements(llvm::StringRef Text)
    : Tokens(tokenize(Text)), Enclosing(enclosingBrackets(Tokens)) {}

llvm::ArrayRef<Token> Statements::around(unsigned Offset) const {
  const size_t At =
      llvm::partition_point(Tokens,
                            [&](const Token &T) { return T.end() <= Offset; }) -
      Tokens.begin();
  if (At == Tokens.size() || Tokens[At].InDirective)
    return {};
  size_t Begin = At;
  for (size_t Open = Enclosing[At]; Open != NoBracket; Open = Enclosing[Open])
    if (Tokens[Open] == "(")
      Begin = Open;
  for (int Depth = Tokens[Begin] == ")"; Begin > 0; --Begin) {
    const Token &T = Tokens[Begin - 1];
    if (Depth <= 0 && (T.InDirective || T == ";" || T == "{" || T == "}"))
      break;
    Depth += (T == ")") - (T == "(");
  }
  size_t End = Begin;
  while (End < Tokens.size() && Tokens[End] != "}") {
    const Token &T = Tokens[End];
    if (T == "(" || T == "{")
      End = closingBracket(Tokens, End);
    End = std::min(End + 1, Tokens.size());
    if ((T == ";" || T == "{") && End > At && End < Tokens.size() &&
        !llvm::is_contained({"else", "catch", ",", "{"}, Tokens[End].Text))
      break;
  }
  return llvm::ArrayRef(Tokens).slice(Begin, End - Begin);
}

} // namespace launchfix
