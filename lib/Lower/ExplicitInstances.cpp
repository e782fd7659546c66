#include "Lower/ExplicitInstances.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

namespace launchfix {

static bool instantiatesAt(llvm::ArrayRef<Token> Tokens, size_t At) {
  return Tokens[At] == "template" &&
         (At + 1 == Tokens.size() || Tokens[At + 1] != "<") &&
         (At == 0 || !llvm::is_contained({".", "->", "::", "extern"},
                                         Tokens[At - 1].Text));
}

static bool isType(llvm::StringRef Word) {
  return Word.ends_with("_t") ||
         llvm::is_contained({"bool", "char", "short", "int", "long", "signed",
                             "unsigned", "float", "double", "half", "__half"},
                            Word);
}

namespace {

/// All that some tokens may expand to, in any build.
struct Expansion {
  Expansion(llvm::ArrayRef<Token> Tokens, const Gaps &Unseen) {
    add(Tokens, {});
    // Words grows as it is read.
    size_t Next = 0;
    while (Next < Words.size())
      for (const MacroText &Macro : Unseen.definitionsOf(Words[Next++]))
        add(Macro.Body, Macro.Parameters);
  }

  void add(llvm::ArrayRef<Token> Tokens,
           llvm::ArrayRef<llvm::StringRef> Parameters) {
    for (auto [At, T] : llvm::enumerate(Tokens)) {
      Instantiates |= instantiatesAt(Tokens, At);
      Pastes |= T == "##";
      if (T.Is == Token::Word && !llvm::is_contained(Parameters, T.Text))
        Words.insert(T.Text);
    }
  }

  llvm::SetVector<llvm::StringRef> Words;
  bool Instantiates = false, Pastes = false;
};

} // namespace

/// False for a macro that is blank or names a type in this build.
static bool mayBeValue(llvm::StringRef Name, clang::Preprocessor &PP) {
  const clang::MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  return !Macro || llvm::any_of(Macro->tokens(), [&](const clang::Token &T) {
    return !isType(PP.getSpelling(T));
  });
}

/// The explicit instantiation or the use of a macro that begins at At, if any.
static llvm::ArrayRef<Token> candidateAt(llvm::ArrayRef<Token> Tokens,
                                         size_t At, const Gaps &Unseen) {
  if (Tokens[At].Is != Token::Word)
    return {};
  const llvm::ArrayRef<Token> Rest = Tokens.drop_front(At);
  const bool IsMacro = Unseen.wordsInMacros().contains("template") &&
                       !Unseen.definitionsOf(Tokens[At].Text).empty();
  if (IsMacro && Rest.size() > 1 && Rest[1] == "(")
    return Rest.take_front(closingBracket(Tokens, At + 1) - At + 1);
  if (instantiatesAt(Tokens, At) ||
      (IsMacro && Expansion(Rest.take_front(), Unseen).Instantiates))
    return Rest.take_until([](const Token &T) { return T == ";"; });
  return {};
}

/// Adds the tokens of the files that are included inside Range.
static void addIncluded(const Span &Range, const Gaps &Unseen, Spans &Places,
                        std::vector<Token> &Tokens, unsigned Depth = 0) {
  // Two files may include each other.
  constexpr unsigned MaxDepth = 8;
  for (const auto &[File, From] : Unseen.files())
    if (From.isValid() && Depth < MaxDepth &&
        Range.contains(Places.expanded(From))) {
      const Span Whole = Places.whole(File);
      llvm::append_range(Tokens, tokenize(Places.text(Whole)));
      addIncluded(Whole, Unseen, Places, Tokens, Depth + 1);
    }
}

ExplicitInstances::ExplicitInstances(const Gaps &Unseen, Spans &Places,
                                     clang::Preprocessor &PP) {
  std::vector<std::string> Macros = Unseen.macros();
  for (const clang::FileID File : llvm::make_first_range(Unseen.files())) {
    const Span Whole = Places.whole(File);
    if (!Places.text(Whole).contains("template") &&
        !Unseen.wordsInMacros().contains("template"))
      continue;
    std::vector<Token> Tokens = tokenize(Places.text(Whole));
    llvm::erase_if(Tokens, std::mem_fn(&Token::InDirective));
    for (size_t At = 0; At < Tokens.size(); ++At) {
      const llvm::ArrayRef<Token> Text = candidateAt(Tokens, At, Unseen);
      if (!Expansion(Text, Unseen).Instantiates)
        continue;
      const Span Where{Whole.File, Text.front().Offset, Text.back().end()};
      std::vector<Token> Parts = Text.vec();
      if (Places.text(Where).contains("include"))
        addIncluded(Where, Unseen, Places, Parts);
      const Expansion All(Parts, Unseen);
      for (const llvm::StringRef Word : All.Words)
        (All.Pastes ? Starts : Words)[Word].push_back(Where);
    }
  }
  // A macro of the toolchain's is in no list.
  for (const auto *Each : {&Words, &Starts})
    llvm::append_range(
        Macros,
        llvm::map_range(Each->keys(), std::mem_fn(&llvm::StringRef::str)));
  for (const std::string &Macro : Macros)
    for (const Span &Where : naming(Macro))
      if (Unseen.isSetting(Macro) && mayBeValue(Macro, PP))
        Settings.insert({Macro, Where});
}

std::vector<Span> ExplicitInstances::naming(llvm::StringRef Name) const {
  std::vector<Span> Found = Words.lookup(Name);
  for (; !Name.empty(); Name = Name.drop_back())
    llvm::append_range(Found, Starts.lookup(Name));
  return Found;
}

} // namespace launchfix
