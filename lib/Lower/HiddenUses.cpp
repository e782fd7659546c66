#include "Lower/HiddenUses.h"
#include "Source/Directives.h"
#include "Source/Pieces.h"
#include "llvm/ADT/StringExtras.h"

namespace launchfix {

/// `, ## __VA_ARGS__` makes no name.
static bool pastes(llvm::StringRef Text) {
  for (size_t At = 0; (At = Text.find("##", At)) != llvm::StringRef::npos;
       At += 2)
    if (!Text.take_front(At).rtrim().ends_with(","))
      return true;
  return false;
}

HiddenUses::HiddenUses(const Gaps &Unseen, Spans &Places)
    : Unseen(Unseen), Texts(Unseen.unreadTexts()) {
  for (llvm::StringRef Text : Texts)
    for (const Token &T : tokenize(Text))
      Words.insert(T.Text);
  for (auto [File, IncludedAt] : Unseen.files()) {
    llvm::StringRef Path = Places.path(File);
    if (Path.ends_with("/launchfix.cuh"))
      continue;
    llvm::StringRef Text = Texts.emplace_back(Places.text(Places.whole(File)));
    for (const DirectiveLine &Line : outline(Text).Directives)
      if (Line.Name == "include" && Line.Rest.find_first_of("\"<") != 0)
        Open.push_back({Path, Line.End - 1, Line.End - 1});
  }
  for (const LostStatement &Lost : Unseen.lostStatements())
    if (Lost.MayNameAnything)
      Open.push_back(Lost.Error.Where);

  // The string may reach the _Pragma through a macro.
  if (llvm::any_of(Texts, [](auto Text) { return Text.contains("_Pragma"); }))
    for (llvm::StringRef Text : Texts)
      for (const Token &T : tokenize(Text))
        if (T.Is == Token::String)
          Words.insert_range(identifiersIn(T.Text));
  if (llvm::any_of(Texts, pastes))
    addPieces();
  for (llvm::StringRef Text : Texts)
    if (Text.contains("alias") || Text.contains("asm") ||
        Text.contains("weakref") || Text.contains("ifunc"))
      for (const Token &T : tokenize(Text))
        if (T.Is == Token::String)
          Symbols.insert_range(identifiersIn(T.Text));
}

/// What is pasted comes from the body of a macro, or from its arguments.
void HiddenUses::addPieces() {
  Pieces = Unseen.wordsInMacros();
  const std::vector<std::string> Macros = Unseen.macros();
  for (llvm::StringRef Text : Texts) {
    std::vector<Token> Tokens = tokenize(Text);
    size_t ArgumentsEnd = 0;
    for (auto [At, T] : llvm::enumerate(Tokens))
      if (At < ArgumentsEnd)
        Pieces.insert(T.Text);
      else if (T == "(" && At > 1 && Tokens[At - 2] != "define" &&
               llvm::binary_search(Macros, Tokens[At - 1].Text))
        ArgumentsEnd = closingBracket(Tokens, At);
  }
}

bool HiddenUses::mayUseAnything(const Span &Scope) const {
  return llvm::any_of(Open,
                      [&](const Span &Each) { return Scope.contains(Each); });
}

bool HiddenUses::mayNameSymbol(llvm::StringRef Name) const {
  return llvm::any_of(Symbols.keys(), [&](llvm::StringRef Symbol) {
    return Symbol == Name ||
           (Symbol.starts_with("_Z") && Symbol.contains(Name));
  });
}

bool HiddenUses::mayInclude(llvm::StringRef Name) const {
  // A name that is not ASCII has a second spelling.
  auto HasEscape = [](llvm::StringRef Text) {
    return Text.contains_insensitive("\\u");
  };
  return (!llvm::isASCII(Name) && llvm::any_of(Texts, HasEscape)) ||
         Unseen.wordsInMacros().contains(Name) ||
         Unseen.isExpandedUnseen(Name) || Words.contains(Name) ||
         isMadeOf(Name, Pieces);
}

} // namespace launchfix
