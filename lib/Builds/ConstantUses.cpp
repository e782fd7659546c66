#include "Builds/ConstantUses.h"

namespace launchfix {

/// Where the arguments end, if the `<` after Name may open some; else Name.
static size_t endOfArguments(llvm::ArrayRef<Token> Tokens, size_t Name,
                             const SourceMap &Map) {
  bool IsComparison = Map.isOnlyVariable(Tokens[Name].Text) &&
                      (Name == 0 || Tokens[Name - 1] != "::");
  size_t End = Name;
  int Depth = 0, Angles = 1;
  for (size_t At = Name + 2; At < Tokens.size() && Angles > 0; ++At) {
    const Token &T = Tokens[At];
    Depth += nesting(T);
    if (Depth < 0 || T == ";" || (IsComparison && (T == "&&" || T == "||")))
      break;
    if (Depth || T.InDirective != Tokens[Name].InDirective)
      continue;
    Angles += T == "<";
    if (T == ">" || T == ">>" || T == ">>>") {
      Angles -= T.Text.size();
      End = At;
    }
  }
  return End;
}

/// Where the constraints that begin with `requires` or `concept` at At end.
static size_t endOfConstraints(llvm::ArrayRef<Token> Tokens, size_t At) {
  // The braces after a clause are a body, but those of an expression are not.
  bool HasBraces =
      Tokens[At] == "concept" ||
      (At > 0 && llvm::is_contained({"requires", "=", "&&", "||", "(", "!"},
                                    Tokens[At - 1].Text));
  size_t End = At + 1;
  for (int Depth = 0; End < Tokens.size(); ++End) {
    const Token &T = Tokens[End];
    if (!Depth && (T == ";" || (T == "{" && !HasBraces)))
      break;
    Depth += nesting(T);
    if (Depth < 0 || (!Depth && T == "}"))
      break;
  }
  return End;
}

/// Whether a macro makes new words, as the `, ##` before `__VA_ARGS__` does
/// not.
static bool pastes(llvm::ArrayRef<Token> Body) {
  for (size_t At = 1; At < Body.size(); ++At)
    if (Body[At] == "##" && Body[At - 1] != ",")
      return true;
  return false;
}

/// Whether a function has a parameter such as `int (&a)[N]`.
static bool deducesBound(const TopLevel &Function) {
  llvm::ArrayRef<Token> Tokens = Function.File->Tokens;
  for (size_t At = Function.Begin;
       At + 2 < Function.End && !Function.File->IsInBody[At]; ++At)
    if (Tokens[At] == "(" && Tokens[At + 1] == "&")
      return true;
  return false;
}

static llvm::ArrayRef<Token> constantsAfter(llvm::ArrayRef<Token> Tokens,
                                            size_t At, const SourceMap &Map,
                                            llvm::StringSet<> &Visited);

/// Whether what stands in parentheses after Name may be used as a constant.
static bool takesConstants(llvm::StringRef Name, const SourceMap &Map,
                           llvm::StringSet<> &Visited) {
  if (llvm::is_contained({"constexpr", "sizeof", "alignof", "offsetof",
                          "decltype", "size", "ssize", "end", "cend"},
                         Name) ||
      llvm::any_of(llvm::make_pointee_range(Map.declarationsOf(Name)),
                   deducesBound))
    return true;
  if (Map.macrosNamed(Name).empty() || !Visited.insert(Name).second)
    return false;
  for (const Directive *Line : Map.macrosNamed(Name)) {
    MacroText Macro = Line->macro();
    if (pastes(Macro.Body))
      return true;
    if (!Macro.IsFunctionLike && !Macro.Body.empty() &&
        takesConstants(Macro.Body.back().Text, Map, Visited))
      return true;
    for (size_t At = 0; At < Macro.Body.size(); ++At)
      for (const Token &T : constantsAfter(Macro.Body, At, Map, Visited))
        if (T == "__VA_ARGS__" || llvm::is_contained(Macro.Parameters, T.Text))
          return true;
  }
  return false;
}

static llvm::ArrayRef<Token> constantsAfter(llvm::ArrayRef<Token> Tokens,
                                            size_t At, const SourceMap &Map,
                                            llvm::StringSet<> &Visited) {
  if (At + 1 >= Tokens.size() || Tokens[At].Is != Token::Word)
    return {};
  auto UpTo = [&](size_t End) { return Tokens.slice(At + 1, End - At - 1); };
  const Token &T = Tokens[At], &Next = Tokens[At + 1];
  if (T == "requires" || T == "concept")
    return UpTo(endOfConstraints(Tokens, At));
  if (Next == "<")
    return UpTo(std::max(endOfArguments(Tokens, At, Map), At + 1));
  if (Next != "(")
    return UpTo(At + 1 + (T == "sizeof"));
  if (T != "for" && !takesConstants(T.Text, Map, Visited))
    return {};
  llvm::ArrayRef<Token> Inside = UpTo(closingBracket(Tokens, At + 1));
  // A loop over an array runs to its bound.
  bool Counts = T == "for" && llvm::count(Inside, ";") > 1;
  return Counts ? llvm::ArrayRef<Token>() : Inside;
}

llvm::ArrayRef<Token> constantsAfter(llvm::ArrayRef<Token> Tokens, size_t At,
                                     const SourceMap &Map) {
  llvm::StringSet<> Visited;
  return constantsAfter(Tokens, At, Map, Visited);
}

llvm::ArrayRef<Token> definitionAt(llvm::ArrayRef<Token> Tokens, size_t At) {
  if (At == 0 || At + 1 >= Tokens.size() || Tokens[At].Is != Token::Word ||
      !llvm::is_contained({"=", "{", "[", ";", ",", ")", ":"},
                          Tokens[At + 1].Text))
    return {};
  size_t Begin = At;
  while (Begin > 0 && !Tokens[Begin - 1].InDirective &&
         !llvm::is_contained({";", "{", "}", "(", ")"}, Tokens[Begin - 1].Text))
    --Begin;
  size_t Type = At - 1;
  while (Type > Begin && llvm::is_contained({"*", "&", "const", "__restrict__"},
                                            Tokens[Type].Text))
    --Type;
  const Token &Before = Tokens[Type], &Next = Tokens[At + 1];
  bool FollowsType = Before.Is == Token::Word && Before != "return" &&
                     Before != "else" && !Before.InDirective;
  bool IsFixed = llvm::any_of(Tokens.slice(Begin, At - Begin), [](auto &T) {
    return llvm::is_contained(
        {"const", "constexpr", "using", "typedef", "struct", "auto"}, T.Text);
  });
  bool IsEnumerator = Next == "=" && Begin > 2 && Tokens[Begin - 1] == "{" &&
                      llvm::is_contained(Tokens.slice(Begin - 3, 2), "enum");
  if (!FollowsType && !IsEnumerator && !(IsFixed && Before == ","))
    return {};
  // Of any other variable, only the type is known to the compiler.
  if (!IsFixed && !IsEnumerator && Next != "[")
    return Tokens.slice(Type, 1);
  size_t End = At + 1;
  for (int Depth = 0; End < Tokens.size(); ++End) {
    Depth += nesting(Tokens[End]);
    if (Depth < 0 || (!Depth && (Tokens[End] == ";" || Tokens[End] == ",")))
      break;
  }
  return Tokens.slice(Type, End - Type);
}

} // namespace launchfix
