#include "Lower/UnseenCode.h"
#include "llvm/ADT/STLExtras.h"

namespace launchfix {

static bool isOneOf(const Token &T,
                    std::initializer_list<llvm::StringRef> Spellings) {
  return llvm::is_contained(Spellings, T.Text);
}

static bool assigns(const Token &T) {
  return T.Is == Token::Punctuation &&
         (isOneOf(T, {"++", "--"}) ||
          (T.Text.ends_with("=") && !isOneOf(T, {"==", "!=", "<=", ">="})));
}

/// The tokens of the directive that begins at At, after its `#`.
static llvm::ArrayRef<Token> directiveAt(llvm::ArrayRef<Token> Tokens,
                                         size_t At) {
  return Tokens.drop_front(std::min(At + 1, Tokens.size()))
      .take_until([](const Token &T) { return T.StartsLine; });
}

MacroText readMacro(llvm::ArrayRef<Token> Definition) {
  MacroText Macro;
  size_t BodyBegin = 1;
  Macro.IsFunctionLike = Definition.size() > 1 && Definition[1] == "(" &&
                         Definition[1].Offset == Definition[0].end();
  if (Macro.IsFunctionLike)
    for (; BodyBegin < Definition.size() && Definition[BodyBegin - 1] != ")";
         ++BodyBegin)
      if (Definition[BodyBegin].Is == Token::Word)
        Macro.Parameters.push_back(Definition[BodyBegin].Text);
  Macro.Body = Definition.drop_front(BodyBegin);
  return Macro;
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
      continue;
    }
    InTypedef = T == "typedef" || (InTypedef && T != ";");
    if (At < BodyEnd || T.Is != Token::Word)
      continue;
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

bool onlyPrints(llvm::ArrayRef<Token> Tokens) {
  for (auto [T, Next] : llvm::zip(Tokens, Tokens.drop_front(!Tokens.empty()))) {
    bool IsCall = T.Is == Token::Word && Next == "(" &&
                  !isOneOf(T, {"printf", "fprintf", "fflush", "puts", "if",
                               "sizeof", "assert"});
    if (!T.InDirective && (IsCall || assigns(T) || T == ">>"))
      return false;
  }
  return true;
}

llvm::StringSet<> namesWritten(llvm::ArrayRef<Token> Tokens) {
  const Token Edge{Token::Punctuation, ";"};
  llvm::StringSet<> Names;
  for (size_t At = 0; At < Tokens.size(); ++At) {
    if (Tokens[At].Is != Token::Word)
      continue;
    size_t After = At + 1;
    while (After + 1 < Tokens.size() && Tokens[After] == ".")
      After += 2;
    const Token &Before = At ? Tokens[At - 1] : Edge;
    const Token &Next = After < Tokens.size() ? Tokens[After] : Edge;
    auto IsArithmetic = [](const Token &T) {
      return isOneOf(T, {"+", "-", "*", "/", "%", "<", "<=", "==", "!=", "<<"});
    };
    bool IsOnlyRead =
        (IsArithmetic(Before) || IsArithmetic(Next) || Before == "[") &&
        !assigns(Next) && !isOneOf(Before, {"&", "++", "--"}) && Next != "(";
    if (!IsOnlyRead)
      Names.insert(Tokens[At].Text);
  }
  return Names;
}

} // namespace launchfix
