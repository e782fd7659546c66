#include "Project/PastedNames.h"
#include "Source/Directives.h"
#include "Source/Pieces.h"
#include "llvm/ADT/SetVector.h"

namespace launchfix {

static bool isPiece(const Token &T) {
  return T.Is == Token::Word || T.Is == Token::Number;
}

bool PastedNames::Macro::mayMake(llvm::StringRef Pasted) const {
  return llvm::any_of(Pastes, [&](llvm::ArrayRef<llvm::StringRef> Fixed) {
    return llvm::all_of(
        Fixed, [&](llvm::StringRef Piece) { return Pasted.contains(Piece); });
  });
}

const std::vector<PastedNames::Macro> &
PastedNames::macrosOf(const std::string &File) {
  auto [It, IsNew] = Macros.try_emplace(File);
  if (!IsNew || !Files.textOf(File).contains("define"))
    return It->second;
  for (const DirectiveLine &Line : outline(Files.textOf(File)).Directives) {
    std::vector<Token> Tokens =
        tokenize(Line.Name == "define" ? Line.Rest : "");
    if (Tokens.size() < 2)
      continue;
    bool HasParameters =
        Tokens[1] == "(" && Tokens[1].Offset == Tokens[0].end();
    size_t Body = HasParameters ? closingBracket(Tokens, 1) + 1 : 1;
    llvm::ArrayRef<Token> Parameters =
        llvm::ArrayRef(Tokens).take_front(Body).drop_front();
    Macro &Defined = It->second.emplace_back(Macro{Line.Operand});
    for (size_t At = Body; At < Tokens.size(); ++At) {
      const Token &T = Tokens[At];
      bool Continues = Tokens[At - 1] == "##" && !Defined.Pastes.empty();
      bool Starts =
          !Continues && At + 1 < Tokens.size() && Tokens[At + 1] == "##";
      if (Starts)
        Defined.Pastes.emplace_back();
      if (T == "__VA_ARGS__" ||
          (T.Is == Token::Word && llvm::is_contained(Parameters, T.Text)))
        continue;
      if (Starts || Continues)
        Defined.Pastes.back().push_back(T.Text);
      if (isPiece(T))
        Defined.Words.push_back(T.Text);
    }
  }
  return It->second;
}

std::set<std::string> PastedNames::candidatesFor(llvm::StringRef Name) {
  if (!Pasting)
    Pasting = Files.containing("##");
  std::set<std::string> Roots;
  for (const std::string &File : *Pasting)
    if (llvm::any_of(macrosOf(File),
                     [&](const Macro &Each) { return Each.mayMake(Name); }))
      for (std::string &Root : Files.rootsOf(File))
        Roots.insert(std::move(Root));
  return Roots;
}

std::vector<Span> PastedNames::usesUnder(const std::string &Root,
                                         llvm::StringRef Name) {
  std::set<std::string> Parts = Files.includedBy(Root);
  Parts.insert(Root);
  llvm::StringSet<> Pieces;
  // Makers grows by each macro that uses one of them.
  llvm::SetVector<llvm::StringRef> Makers;
  llvm::StringMap<std::vector<llvm::StringRef>> Users;
  llvm::StringSet<> Defined;
  for (const std::string &File : Parts)
    for (const Macro &Each : macrosOf(File)) {
      Defined.insert(Each.Name);
      if (Each.mayMake(Name))
        Makers.insert(Each.Name);
      for (llvm::StringRef Word : Each.Words) {
        Users[Word].push_back(Each.Name);
        if (Name.contains(Word))
          Pieces.insert(Word);
      }
    }
  for (size_t Next = 0; Next < Makers.size(); ++Next)
    Makers.insert_range(Users.lookup(Makers[Next]));

  std::vector<Span> Uses;
  for (const std::string &File : Parts) {
    llvm::StringRef Text = Files.textOf(File);
    if (llvm::none_of(Makers,
                      [&](llvm::StringRef M) { return Text.contains(M); }))
      continue;
    llvm::ArrayRef<Token> Tokens = Files.tokensOf(File);
    for (auto [At, T] : llvm::enumerate(Tokens)) {
      if (T.InDirective || T.Is != Token::Word || !Defined.contains(T.Text))
        continue;
      if (Makers.contains(T.Text))
        Uses.push_back(Files.placeOf(File, T));
      if (At + 1 < Tokens.size() && Tokens[At + 1] == "(")
        for (const Token &Argument :
             Tokens.take_front(closingBracket(Tokens, At + 1))
                 .drop_front(At + 1))
          if (isPiece(Argument) && Name.contains(Argument.Text))
            Pieces.insert(Argument.Text);
    }
  }
  return isMadeOf(Name, Pieces) ? Uses : std::vector<Span>();
}

} // namespace launchfix
