#include "Frontend/Chevrons.h"
#include "Source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <vector>

namespace tok = clang::tok;

namespace launchfix {
namespace {

/// Follows the tokens of a file, and joins three chevrons in a row where they
/// open a launch or close the one that is open.
class Respeller {
public:
  explicit Respeller(std::string &Text) : Text(Text) {}

  void see(const Token &Next) {
    tok::TokenKind Kind = Next.ClangKind;
    if (llvm::is_contained({tok::less, tok::lessless, tok::lesslessless,
                            tok::greater, tok::greatergreater,
                            tok::greatergreatergreater},
                           Kind)) {
      for (size_t At = Next.Offset; At != Next.end(); ++At)
        if (Text[At] == '<' || Text[At] == '>')
          extendRun(At);
      return;
    }
    endRun();
    // `operator<< <T>` names a template.
    AfterOperator = Next == "operator";
    if (llvm::is_contained({tok::l_paren, tok::l_square, tok::l_brace}, Kind))
      ++Depth;
    else if (llvm::is_contained({tok::r_paren, tok::r_square, tok::r_brace},
                                Kind))
      --Depth;
    if (Depth < 0 || (Depth == 0 && Kind == tok::semi))
      InLaunch = false;
  }

  void endRun() {
    if (Run.size() >= 3 && !AfterOperator) {
      if (Text[Run.back()] == '<') {
        joinLastThree();
        InLaunch = true;
        Depth = 0;
      } else if (InLaunch && Depth == 0) {
        joinLastThree();
        InLaunch = false;
      }
    }
    Run.clear();
  }

private:
  void extendRun(size_t At) {
    if (!Run.empty() && Text[Run.back()] != Text[At])
      endRun();
    Run.push_back(At);
  }

  /// Any before the last three close template arguments: `size<T> >> >`.
  void joinLastThree() {
    size_t First = Run.size() - 3;
    char *Start = Text.data();
    for (size_t I : {1, 2})
      std::rotate(Start + Run[First] + I, Start + Run[First + I],
                  Start + Run[First + I] + 1);
  }

  std::string &Text;
  /// The offsets of equal chevrons with no other token between them.
  std::vector<size_t> Run;
  bool AfterOperator = false;
  bool InLaunch = false;
  /// Brackets opened since the launch began.
  int Depth = 0;
};

} // namespace

std::string respellChevrons(std::string Text) {
  Respeller Chevrons(Text);
  forEachToken(Text, Comments::Drop, [&](const Token &Next) {
    if (Next.ClangKind != tok::eod)
      Chevrons.see(Next);
    return true;
  });
  Chevrons.endRun();
  return Text;
}

} // namespace launchfix
