#include "Builds/HiddenNames.h"

namespace launchfix {

static bool isOptional(const Directive *Branch) {
  for (; Branch; Branch = Branch->Around)
    if (!Branch->isGuard())
      return true;
  return false;
}

static bool isOptional(const FileMap *File, const SourceMap &Map) {
  llvm::SetVector<const FileMap *> Includers;
  Includers.insert(File);
  for (size_t Next = 0; Next < Includers.size(); ++Next)
    for (auto [Line, Target] : Map.Included) {
      if (Target != Includers[Next])
        continue;
      if (isOptional(Line->Around) || Line->isComputedInclude())
        return true;
      Includers.insert(Line->File);
    }
  return false;
}

bool isOptional(const Directive &Line, const SourceMap &Map) {
  return isOptional(Line.Around) || isOptional(Line.File, Map);
}

/// Whether a macro is more than a type, a number or some attributes.
static bool writesCode(llvm::StringRef Name, const SourceMap &Map,
                       llvm::StringSet<> &Visited) {
  if (Map.macrosNamed(Name).empty() || !Visited.insert(Name).second)
    return false;
  for (const Directive *Line : Map.macrosNamed(Name)) {
    MacroText Macro = Line->macro();
    llvm::ArrayRef<Token> Body = Macro.Body;
    for (size_t At = 0; At < Body.size(); ++At) {
      llvm::StringRef Text = Body[At].Text;
      bool IsCall = Body[At].Is == Token::Word && At + 1 < Body.size() &&
                    Body[At + 1] == "(";
      if (writesCode(Text, Map, Visited))
        return true;
      if (IsCall && Text.starts_with("__"))
        At = closingBracket(Body, At + 1);
      else if (IsCall || llvm::is_contained(Macro.Parameters, Text) ||
               llvm::is_contained(
                   {";", "{", "=", "##", "operator", "__VA_ARGS__"}, Text))
        return true;
    }
  }
  return false;
}

static bool hidesName(const TopLevel &Declaration, const SourceMap &Map) {
  llvm::ArrayRef<Token> Tokens = Declaration.File->Tokens;
  llvm::StringSet<> Visited;
  for (size_t At = Declaration.Begin; At < Declaration.End; ++At) {
    const Token &T = Tokens[At];
    if (T.InDirective)
      continue;
    if (T == "operator" || writesCode(T.Text, Map, Visited))
      return true;
    if (nesting(T) > 0)
      At = closingBracket(Tokens, At);
  }
  // A head of a namespace, an assertion and an instantiation declare nothing.
  llvm::ArrayRef<Token> Own =
      Tokens.slice(Declaration.Begin, Declaration.End - Declaration.Begin);
  return Declaration.Names.empty() && Own.size() > 2 && Own.back() != "{" &&
         Own[0] != "static_assert" && Own[1] != "template" &&
         (Own[0] != "template" || Own[1] == "<");
}

bool isHiddenOption(const TopLevel &Declaration, const SourceMap &Map) {
  const FileMap &File = *Declaration.File;
  if (!hidesName(Declaration, Map))
    return false;
  // What a macro writes also changes with that macro, and with its arguments.
  bool IsWritten = Map.Macros.contains(File.Tokens[Declaration.Begin].Text) &&
                   !Declaration.hasWord({"operator"});
  auto Varies = [&](const Directive *Line) {
    return IsWritten && isOptional(Line->Around);
  };
  for (size_t At = Declaration.Begin; At < Declaration.End; ++At) {
    const Token &T = File.Tokens[At];
    if (!File.IsInBody[At] && !T.InDirective &&
        (isOptional(File.branchAt(T.Offset)) ||
         llvm::any_of(Map.macrosNamed(T.Text), Varies)))
      return true;
  }
  return isOptional(&File, Map);
}

llvm::ArrayRef<Token> localDeclarationAt(llvm::ArrayRef<Token> Tokens,
                                         size_t At) {
  if (At + 1 >= Tokens.size() || Tokens[At].Is != Token::Word ||
      Tokens[At].InDirective ||
      !llvm::is_contained({"=", "{", "}", "[", "]", "(", ";", ",", ":"},
                          Tokens[At + 1].Text))
    return {};
  size_t Begin = At;
  int Depth = 0;
  bool InValue = false;
  while (Begin > 0 && !Tokens[Begin - 1].InDirective &&
         !llvm::is_contained({";", "{", "}"}, Tokens[Begin - 1].Text) &&
         (Depth += nesting(Tokens[Begin - 1])) <= 0)
    InValue |= Tokens[--Begin] == "=";
  const Token &Before = Tokens[At ? At - 1 : 0];
  bool FollowsType =
      Begin < At && !InValue &&
      (Before.Is == Token::Word
           ? Before != "return" && Before != "else"
           : llvm::is_contained({">", ">>", "*", "&", "&&"}, Before.Text) ||
                 (Before == "::" && Tokens[Begin] == "using"));
  bool IsInList = Depth <= 0 && llvm::is_contained({",", "}"}, Before.Text) &&
                  Tokens[At + 1] != "(";
  bool IsEnumerator = Begin > 2 && Tokens[Begin - 1] == "{" &&
                      llvm::is_contained(Tokens.slice(Begin - 3, 2), "enum");
  // In `a < b && c(d)` and `f(a * b, c)`, nothing is declared.
  if (Depth > 0 && Tokens[At + 1] != "=" && Tokens[At + 1] != ":")
    return {};
  if (!FollowsType && !IsInList && !IsEnumerator)
    return {};
  size_t End = At + 1;
  for (Depth = 0; End < Tokens.size() && (Depth || Tokens[End] != ";"); ++End) {
    Depth += nesting(Tokens[End]);
    if (Depth < 0)
      break;
  }
  return Tokens.slice(Begin, End - Begin);
}

std::optional<std::vector<llvm::StringRef>>
localsWrittenAt(llvm::ArrayRef<Token> Tokens, size_t At, const SourceMap &Map) {
  std::vector<llvm::StringRef> Names;
  if (Tokens[At].InDirective || Map.macrosNamed(Tokens[At].Text).empty())
    return Names;
  bool NamesArgument = false;
  llvm::SetVector<llvm::StringRef> Macros;
  Macros.insert(Tokens[At].Text);
  for (size_t Next = 0; Next < Macros.size(); ++Next)
    for (const Directive *Line : Map.macrosNamed(Macros[Next])) {
      // The body is read as the statement that it becomes.
      MacroText Macro = Line->macro();
      Macro.Body.push_back({Token::Punctuation, ";"});
      for (Token &T : Macro.Body)
        T.InDirective = false;
      for (auto [Index, T] : llvm::enumerate(Macro.Body)) {
        if (!Map.macrosNamed(T.Text).empty())
          Macros.insert(T.Text);
        if (T == "##" && Index > 0 && Macro.Body[Index - 1] != ",")
          return std::nullopt;
        if (localDeclarationAt(Macro.Body, Index).empty())
          continue;
        Names.push_back(T.Text);
        NamesArgument |=
            T == "__VA_ARGS__" || llvm::is_contained(Macro.Parameters, T.Text);
      }
    }
  if (NamesArgument && At + 1 < Tokens.size() && Tokens[At + 1] == "(")
    for (size_t Index = At + 2, End = closingBracket(Tokens, At + 1);
         Index < End; ++Index)
      if (Tokens[Index].Is == Token::Word)
        Names.push_back(Tokens[Index].Text);
  return Names;
}

} // namespace launchfix
