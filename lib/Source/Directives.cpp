#include "Source/Directives.h"
#include "Source/Encoding.h"
#include "Source/Tokens.h"
#include "llvm/ADT/StringExtras.h"
#include <climits>

using namespace llvm;

namespace launchfix {

namespace {

namespace tok = clang::tok;

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

/// Line begins at the operand.
StringRef operandOf(StringRef Line) {
  if (Line.consume_front("\""))
    return Line.split('"').first;
  if (Line.consume_front("<"))
    return Line.split('>').first;
  return Line.take_while(isWordCharacter);
}

/// Tokens run from the `#` to the end of the directive, both included.
DirectiveLine readDirective(ArrayRef<Token> Tokens, StringRef Text) {
  DirectiveLine Line;
  Line.End = Tokens.back().end();
  ArrayRef<Token> Words = Tokens.drop_front().drop_back();
  if (!Words.empty())
    Line.Name = Words.front().Text;
  if (Words.size() > 1) {
    Line.Operand = operandOf(Text.slice(Words[1].Offset, Line.End));
    Line.Rest = Text.slice(Words[1].Offset, Words.back().end());
  }
  return Line;
}

/// A comment that touches the first declaration belongs to it, and stays there.
unsigned afterOpeningComment(StringRef Text) {
  unsigned Start = Text.size() - withoutByteOrderMark(Text).size();
  forEachToken(Text, Comments::Keep, [&](const Token &Next) {
    if (Next.Is != Token::Comment)
      return false;
    StringRef Gap = Text.substr(Next.end()).take_while(isSpace);
    if (Gap.count('\n') < 2)
      return true;
    Start = Next.end() + Gap.rfind('\n') + 1;
    return false;
  });
  return Start;
}

class Outliner {
public:
  explicit Outliner(StringRef Text) : Text(Text) {}

  void see(const Token &Next) {
    if (!Next.InDirective) {
      Braces +=
          (Next.ClangKind == tok::l_brace) - (Next.ClangKind == tok::r_brace);
      IsLeading = false;
      Result.EndsInCode = true;
      return;
    }
    Pending.push_back(Next);
    if (Next.ClangKind == tok::eod) {
      add(readDirective(Pending, Text), Pending.front().Offset);
      Pending.clear();
    }
  }

  Outline Result;

private:
  struct Branch {
    int BracesAtStart = 0;
    /// The directives that are directly in it, by index.
    std::vector<size_t> Members;
  };

  void add(DirectiveLine Line, unsigned Begin) {
    if ((Line.isElse() || Line.Name == "endif") && Open.size() > 1) {
      for (size_t Member : Open.back().Members)
        Result.Directives[Member].BranchEnd = Begin;
      if (Line.isElse())
        Braces = Open.back().BracesAtStart;
      Open.pop_back();
    }
    if (Line.isElse() || Line.opensGroup())
      Open.push_back({Braces});

    Line.BranchEnd = Text.size();
    Line.IsInBraces = Braces > 0;
    Line.IsLeading = IsLeading;
    Line.FollowsCode = std::exchange(Result.EndsInCode, false);
    Open.back().Members.push_back(Result.Directives.size());
    Result.Directives.push_back(Line);
  }

  StringRef Text;
  /// The tokens so far of the directive that is being read.
  std::vector<Token> Pending;
  std::vector<Branch> Open = {Branch()};
  int Braces = 0;
  bool IsLeading = true;
};

} // namespace

Outline outline(StringRef Text) {
  Outliner Reader(Text);
  forEachToken(Text, Comments::Drop, [&](const Token &Next) {
    Reader.see(Next);
    return true;
  });
  Reader.Result.Start = afterOpeningComment(Text);
  return std::move(Reader.Result);
}

/// Without the spaces, comments and joined line ends that it begins with.
static StringRef skipBlanks(StringRef Line) {
  for (;;) {
    Line = Line.ltrim(" \t\v\f\r");
    if (Line.consume_front("/*"))
      Line = Line.take_front(PATH_MAX).split("*/").second;
    else if (!Line.consume_front("\\\n") && !Line.consume_front("\\\r\n"))
      return Line;
  }
}

std::vector<StringRef> possibleIncludes(StringRef Text) {
  std::vector<StringRef> Operands;
  for (StringRef Sign : {"#", "%:"})
    for (size_t At = 0; (At = Text.find(Sign, At)) != StringRef::npos; ++At)
      if (StringRef Line = skipBlanks(Text.substr(At + Sign.size()));
          Line.consume_front("include_next") || Line.consume_front("include") ||
          Line.consume_front("import"))
        Operands.push_back(
            operandOf(skipBlanks(Line).take_front(PATH_MAX).split('\n').first));
  return Operands;
}

std::vector<std::string> identifiersIn(StringRef Condition) {
  std::vector<std::string> Names;
  while (!(Condition = Condition.drop_until(isWordCharacter)).empty()) {
    StringRef Word = Condition.take_while(isWordCharacter);
    if (!isDigit(Word.front()) && Word != "defined")
      Names.push_back(Word.str());
    Condition = Condition.drop_front(Word.size());
  }
  return Names;
}

} // namespace launchfix
