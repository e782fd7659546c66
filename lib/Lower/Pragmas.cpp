#include "Lower/Pragmas.h"
#include "Lower/LocalWrites.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::ArrayRef;

namespace launchfix {

namespace {

bool isAmong(const Token &T, StringRef Words) {
  return llvm::is_contained(llvm::split(Words, ' '), T.Text);
}

/// The pragmas, by their first word, that speak only to the compiler.
constexpr StringRef Inert =
    "GCC STDC clang diag_default diag_suppress endregion hd_warning_disable "
    "ivdep loop mark message nounroll novector nv_diag_default "
    "nv_diag_suppress nv_diagnostic nv_exec_check_disable pack pop_macro "
    "push_macro region unroll vector warning";
/// OpenMP's words that leave the variables in their parentheses alone.
constexpr StringRef Reading =
    "barrier collapse critical for if masked master nowait num_threads omp "
    "ordered parallel proc_bind schedule section sections shared single";
/// Those that bear on the variables in their parentheses, and on no others.
constexpr StringRef Copying = "firstprivate lastprivate private reduction";

bool hasPragmaInMacro(const Gaps &Unseen) {
  return llvm::any_of(
      std::array{"_Pragma", "__pragma", "omp"},
      [&](const char *Word) { return Unseen.wordsInMacros().contains(Word); });
}

/// Reads the pragmas that one place in a function stands for.
class PragmaReader {
public:
  explicit PragmaReader(const Gaps &Unseen) : Unseen(Unseen) {}

  /// Reads whatever begins with the first of Rest.
  void read(ArrayRef<Token> Rest) {
    auto Follows = [&](size_t At, StringRef Text) {
      return At < Rest.size() && Rest[At] == Text;
    };
    if (Follows(0, "#") && Follows(1, "pragma")) {
      readPragma(
          Rest.drop_front(2).take_until(std::mem_fn(&Token::StartsLine)));
    } else if (isAmong(Rest[0], "_Pragma __pragma")) {
      if (Follows(3, ")") && Rest[2].Text.starts_with("\""))
        readPragma(tokenize(Rest[2].Text.drop_front().drop_back()));
      else
        readUnknown(Rest.drop_front());
    } else if (Follows(0, "[") && Follows(1, "[") &&
               (Follows(2, "omp") || Follows(3, "omp"))) {
      readUnknown(Rest);
    } else if (Rest[0].Is == Token::Word && hasPragmaInMacro(Unseen)) {
      readMacroUse(Rest);
    }
  }

  std::optional<Construct> Found;

private:
  Construct &found() { return Found ? *Found : Found.emplace(); }

  void readPragma(ArrayRef<Token> Line) {
    if (Line.empty() || isAmong(Line[0], Inert))
      return;
    Construct &Own = found();
    Own.HoldsSections |= llvm::is_contained(Line, "sections");
    for (size_t At = 0; At < Line.size(); ++At) {
      const size_t Word = At;
      if (At + 1 < Line.size() && Line[At + 1] == "(")
        At = std::min(closingBracket(Line, At + 1), Line.size() - 1);
      if (Line[Word] == "," || isAmong(Line[Word], Reading) ||
          (Line[Word] == "default" && At > Word && Line[At - 1] == "shared"))
        continue;
      Own.AdmitsNames &= isAmong(Line[Word], Copying);
      addNames(Line.slice(Word, At + 1 - Word));
    }
  }

  /// A pragma of which only the words are known: those in the first brackets.
  void readUnknown(ArrayRef<Token> Rest) {
    found().AdmitsNames = false;
    if (!Rest.empty() && isAmong(Rest[0], "( ["))
      addNames(Rest.take_front(closingBracket(Rest, 0)));
  }

  void readMacroUse(ArrayRef<Token> Rest) {
    if (!Entered.insert(Rest[0].Text).second)
      return;
    for (const MacroText &Macro : Unseen.definitionsOf(Rest[0].Text)) {
      for (size_t At = 0; At < Macro.Body.size(); ++At)
        read(ArrayRef(Macro.Body).drop_front(At));
      // It may have been put together from the arguments.
      if (Found && !Found->AdmitsNames) {
        addNames(Macro.Body);
        readUnknown(Rest.drop_front());
      }
    }
  }

  /// A macro may stand for a list of variables.
  void addNames(ArrayRef<Token> Tokens) {
    for (const Token &T : Tokens)
      if (T.Is == Token::String && T.Text.size() > 2)
        addNames(tokenize(T.Text.drop_front().drop_back()));
      else if (T.Is == Token::Word && found().Names.insert(T.Text).second)
        for (const MacroText &Macro : Unseen.definitionsOf(T.Text))
          addNames(Macro.Body);
  }

  const Gaps &Unseen;
  llvm::StringSet<> Entered;
};

/// Extends Where, which begins at a pragma, over the rest of the macro that
/// holds that, and over the next statement. Returns whether it came to one.
bool takeStatement(Spans &Places, const Stmt *S, Span &Where) {
  const Span Whole = S ? Places.expanded(S->getSourceRange()) : Span();
  if (Whole.File != Where.File || Whole.End <= Where.Begin)
    return false;
  const Span First = Places.expanded(S->getBeginLoc());
  if (First.End > Where.Begin)
    Where.End = std::max(Where.End, Whole.End);
  return First.Begin > Where.Begin ||
         llvm::any_of(S->children(), [&](const Stmt *Kid) {
           return takeStatement(Places, Kid, Where);
         });
}

} // namespace

std::vector<Construct> findConstructs(UnitLowering &Outer,
                                      const FunctionDecl *Holder) {
  const Stmt *Body = Holder->getBody();
  const Span Code =
      Body ? Outer.Places.expanded(Body->getSourceRange()) : Span();
  const StringRef Text = Outer.Places.text(Code);
  if (!Text.contains("ragma") && !Text.contains("[[") &&
      !hasPragmaInMacro(Outer.Unseen))
    return {};
  std::vector<Construct> All;
  const std::vector<Token> Tokens = tokenize(Text, Code.Begin);
  for (auto [At, T] : llvm::enumerate(Tokens)) {
    PragmaReader Reader(Outer.Unseen);
    Reader.read(ArrayRef(Tokens).drop_front(At));
    if (!Reader.Found)
      continue;
    Construct &Added = All.emplace_back(std::move(*Reader.Found));
    Added.Where = {Code.File, T.Offset, T.end()};
    takeStatement(Outer.Places, Body, Added.Where);
  }
  return All;
}

void distrustVariables(const Construct &Each, Function &Host) {
  auto Distrust = [](Variable &Declared) {
    Declared.Escapes = true;
    Declared.IsFixed = false;
  };
  for (Variable &Declared : Host.Variables)
    if (Each.Names.contains(Declared.Name) && !Declared.IsConst)
      Distrust(Declared);
  forEachWrite(Host.Body, Host.Where, [&](size_t Index, const Span &Where) {
    Variable &Declared = Host.Variables[Index];
    if (!Declared.isTemporary() && Declared.IsWritten &&
        Where.overlaps(Each.Where) && Declared.Where.Begin <= Each.Where.Begin)
      Distrust(Declared);
  });
}

bool admitsNames(UnitLowering &Outer, const Expr *Call,
                 const FunctionDecl *Holder) {
  while (const FunctionDecl *Around = functionAround(Holder))
    Holder = Around;
  const Span Launch = Outer.Places.expanded(Call->getSourceRange());
  return llvm::all_of(findConstructs(Outer, Holder), [&](const Construct &C) {
    return C.AdmitsNames || !C.Where.overlaps(Launch);
  });
}

} // namespace launchfix
