#include "Lower/StatementEdges.h"

namespace launchfix {

static bool endsStatement(const Token &T) {
  return T == ";" || T == "{" || T == "}";
}

/// Whether IsEnd holds for each token that some build could see last in Before.
/// It is given the name of an #include or a #pragma too.
static bool alwaysEndsWith(llvm::ArrayRef<Token> Before,
                           llvm::function_ref<bool(const Token &)> IsEnd) {
  int Depth = 0;
  bool EndsBranch = true;
  for (size_t At = Before.size(); At-- > 0;) {
    const Token &T = Before[At];
    if (!T.InDirective) {
      if (std::exchange(EndsBranch, false) && !IsEnd(T))
        return false;
      if (Depth <= 0)
        return true;
    } else if (T.StartsLine && At + 1 < Before.size()) {
      const Token &Name = Before[At + 1];
      if (EndsBranch && (Name == "pragma" || Name == "include") && !IsEnd(Name))
        return false;
      bool IsIf = Name.Text.starts_with("if");
      bool IsElse = Name.Text.starts_with("el");
      if (Name == "endif" || (IsElse && Depth == 0))
        ++Depth;
      else if (IsIf && Depth > 0)
        --Depth;
      EndsBranch |= IsIf || IsElse;
    }
  }
  return true;
}

bool isBetweenStatements(llvm::ArrayRef<Token> Before, const Span &Previous,
                         const Gaps &Unseen) {
  return alwaysEndsWith(Before, [&](const Token &T) {
    // A macro of a missing header may be the head of a loop.
    auto GoesOn = [&](const LostStatement &Lost) {
      return Lost.Where.contains(Previous) && Previous.End < Lost.Where.End;
    };
    return endsStatement(T) ||
           (T.end() == Previous.End &&
            llvm::none_of(Unseen.lostStatements(), GoesOn) &&
            (!Unseen.hasUncertainMacro(Previous) ||
             Unseen.alwaysEndsStatement(Previous)));
  });
}

bool isBetweenDeclarations(llvm::ArrayRef<Token> Before) {
  return alwaysEndsWith(Before, [](const Token &T) {
    return endsStatement(T) || T == "include";
  });
}

} // namespace launchfix
