#include "Emit/TidyRemovals.h"
#include "Source/Tokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchfix {

static bool containsAny(StringRef Text, ArrayRef<StringRef> Words) {
  return any_of(
      Words, [&](StringRef Word) { return Text.contains_insensitive(Word); });
}

static bool isAboutShape(StringRef Text) {
  return containsAny(Text, {"thread", "block", "grid", "warp", "dim3"});
}

static bool speaksToTool(StringRef Comment) {
  return containsAny(Comment, {"clang-format", "NOLINTBEGIN", "NOLINTEND"});
}

namespace {

/// Widens the statements that go from one file.
class Tidier {
public:
  explicit Tidier(StringRef Text)
      : Text(Text), Tokens(tokenize(Text, 0, Comments::Keep)) {}

  /// With the space after it, and with its line and the comment that ends that
  /// if no other code is there.
  void takeLine(Span &Range) const {
    StringRef Rest = lineAt(Range.End);
    Rest = Text.slice(Range.End, offsetOf(Rest) + Rest.size());
    const unsigned LineEnd = Range.End + Rest.size();
    const bool EndsLine =
        !Rest.rtrim().ends_with("\\") &&
        all_of(before(LineEnd).drop_front(before(Range.End).size()),
               [&](const Token &T) {
                 return T.Is == Token::Comment && T.end() <= LineEnd;
               });
    StringRef Before = Text.slice(offsetOf(lineAt(Range.Begin)), Range.Begin);
    if (EndsLine && Before.trim().empty())
      Range = {Range.File, offsetOf(Before), unsigned(Range.End + Rest.size())};
    else if (Rest.trim().empty())
      Range.Begin -= Before.size() - Before.rtrim().size();
    else
      Range.End += Rest.size() - Rest.ltrim().size();
  }

  bool isWholeLines(const Span &Range) const {
    return offsetOf(lineAt(Range.Begin)) == Range.Begin &&
           Text[Range.End - 1] == '\n';
  }

  /// A comment goes if it is about the variables, and not about what follows.
  void takeComment(DeadStatement &Dead) const {
    unsigned Begin = Dead.Where.Begin;
    for (const Token &T : reverse(before(Begin))) {
      StringRef Line = lineAt(T.Offset);
      if (T.Is != Token::Comment || Line.ltrim().begin() != T.Text.begin() ||
          Text.slice(T.end(), Begin).count('\n') != 1)
        break;
      // Such a line is the end of a macro.
      if (Text.take_front(offsetOf(Line)).rtrim().ends_with("\\"))
        break;
      Begin = offsetOf(Line);
    }
    StringRef Comment = Text.slice(Begin, Dead.Where.Begin);
    StringRef Next = lineAt(Dead.Where.End).trim();
    bool EndsParagraph = Next.empty() || Next.starts_with("}") ||
                         Next.starts_with("//") || Next.starts_with("/*");
    bool NamesIt = any_of(Dead.Names, [&](StringRef Name) {
      return Name.size() > 2 && Comment.contains(Name);
    });
    bool IsAboutLaunch =
        containsAny(Comment, {"kernel", "launch ", "invok", "call ", "run ",
                              "execute ", "start "});
    bool Goes = NamesIt || isAboutShape(Comment) ||
                containsAny(Comment, {"config", "parameter"});
    if (EndsParagraph)
      Goes |= !IsAboutLaunch;
    else if (!Next.contains("<<"))
      Goes &= !isAboutShape(Next) && (NamesIt || !IsAboutLaunch);
    else
      Goes &= NamesIt || !IsAboutLaunch;
    if (Goes && Begin > 0 && !speaksToTool(Comment))
      Dead.Where.Begin = Begin;
  }

  /// Comments that end the paragraph have nothing after them to be about.
  void takeCommentBelow(Span &Range) const {
    unsigned End = Range.End;
    while (lineAt(End).ltrim().starts_with("//"))
      End += lineAt(End).size();
    StringRef Comment = Text.slice(Range.End, End);
    if (lineAt(End).trim().empty() && isAboutShape(Comment) &&
        !Comment.contains("<<<") && !speaksToTool(Comment))
      Range.End = End;
  }

  /// A namespace that is left empty goes, unless something else names it.
  bool takeNamespace(DeadStatement &Dead, FindKillers KillersOf) const {
    Span &Range = Dead.Where;
    ArrayRef<Token> Before = before(Range.Begin);
    const Token *Close = before(Range.End).end();
    size_t Size = Before.size();
    if (Size < 2 || Close == Tokens.data() + Tokens.size() || *Close != "}" ||
        Before.back() != "{")
      return false;
    bool IsNamed = Size > 2 && Before[Size - 3] == "namespace";
    const Token &First = Before[Size - (IsNamed ? 3 : 2)];
    Span Whole{Range.File, First.Offset, Close->end()};
    takeLine(Whole);
    // As after `inline`, or a macro for an attribute.
    const auto Lead = reverse(before(First.Offset));
    const auto Last =
        find_if(Lead, [](const Token &T) { return T.Is != Token::Comment; });
    const bool IsPartOfMore = Last != Lead.end() && !Last->InDirective &&
                              !is_contained({";", "{", "}"}, Last->Text);
    if (First != "namespace" || IsPartOfMore || !isWholeLines(Whole))
      return false;
    if (const Token &Name = Before[Size - 2];
        IsNamed && count(Tokens, Name.Text) > 1) {
      auto Needed = KillersOf({Range.File, Name.Offset, Name.end()});
      if (!Needed)
        return false;
      Dead.After.merge(*Needed);
    }
    Range = Whole;
    return true;
  }

  /// No blank line is left doubled, nor first or last in a block.
  void takeBlankLines(Span &Range) const {
    StringRef Above = Range.Begin ? lineAt(Range.Begin - 1) : "";
    auto IsBlank = [](StringRef Line) {
      return !Line.empty() && Line.trim().empty();
    };
    if (Above.trim().empty() || Above.rtrim().ends_with("{"))
      while (IsBlank(lineAt(Range.End)))
        Range.End += lineAt(Range.End).size();
    // After a backslash, the blank line is the end of a macro.
    if (IsBlank(Above) && lineAt(Range.End).ltrim().starts_with("}") &&
        !Text.take_front(Range.Begin).rtrim().ends_with("\\"))
      Range.Begin -= Above.size();
  }

private:
  unsigned offsetOf(StringRef Part) const {
    return Part.begin() - Text.begin();
  }
  /// With its line break.
  StringRef lineAt(unsigned Offset) const {
    return Text.slice(Text.take_front(Offset).rfind('\n') + 1,
                      std::min(Text.find('\n', Offset), Text.size() - 1) + 1);
  }
  ArrayRef<Token> before(unsigned Offset) const {
    return ArrayRef(Tokens).take_while(
        [&](const Token &T) { return T.Offset < Offset; });
  }

  StringRef Text;
  std::vector<Token> Tokens;
};

} // namespace

/// Joins the statements that overlap, or that have only Between between them.
static void join(std::vector<DeadStatement> &All, StringRef Text,
                 StringRef Between) {
  std::vector<DeadStatement> Joined;
  for (DeadStatement &Each : All) {
    if (Joined.empty() || !Text.slice(Joined.back().Where.End, Each.Where.Begin)
                               .trim(Between)
                               .empty()) {
      Joined.push_back(std::move(Each));
      continue;
    }
    DeadStatement &Last = Joined.back();
    Last.Where.Begin = std::min(Last.Where.Begin, Each.Where.Begin);
    Last.Where.End = std::max(Last.Where.End, Each.Where.End);
    append_range(Last.Names, Each.Names);
    Last.After.merge(Each.After);
  }
  All = std::move(Joined);
}

Span findCommentOnSizes(const Span &Launch, SourceFiles &Sources) {
  const Span Own = Sources.lineOf(Launch);
  StringRef Before = Sources.text({Own.File, 0, Launch.Begin});
  // Most launches need not have all that precedes them lexed.
  if (StringRef Above = Before.rtrim().rsplit('\n').second;
      !Above.contains_insensitive("threads") &&
      !Above.contains_insensitive("blocks"))
    return {};
  std::vector<Token> Tokens = tokenize(Before, 0, Comments::Keep);
  if (Tokens.size() < 2 || !Tokens.back().Text.starts_with("//"))
    return {};
  const Token &Comment = Tokens.back(), &Earlier = Tokens[Tokens.size() - 2];
  const Span Line = Sources.lineOf({Own.File, Comment.Offset, Comment.Offset});
  // It must not be the end of a sentence that began on the line before.
  const char Last = Earlier.Text.rtrim().back();
  bool GoesOn = Earlier.Is == Token::Comment && Last != '.' && !isUpper(Last) &&
                Before.slice(Earlier.end(), Comment.Offset).count('\n') < 2;
  // As in "256 threads".
  std::vector<Token> Words = tokenize(Comment.Text.drop_front(2));
  bool GivesSize = false;
  for (auto [T, Next] : zip(Words, drop_begin(Words)))
    GivesSize |= T.Is == Token::Number && T != "0" && T != "1" &&
                 Next.Is == Token::Word &&
                 (Next.Text.starts_with_insensitive("threads") ||
                  Next.Text.starts_with_insensitive("blocks"));
  // "TODO:" and the like are not descriptions.
  bool IsTagged = Words.size() > 1 && Words[1] == ":" &&
                  Words[0].Text.upper() == Words[0].Text;
  if (!GivesSize || IsTagged || GoesOn || Earlier.end() > Line.Begin ||
      Before.substr(Line.End).count('\n') != 1 ||
      containsAny(Comment.Text, {";", "<<<", "NOLINT"}))
    return {};
  return {Own.File, Line.Begin, Own.Begin};
}

std::vector<Removal> tidyRemovals(std::vector<DeadStatement> Statements,
                                  FindKillers KillersOf, SourceFiles &Sources) {
  sort(Statements, [](const DeadStatement &A, const DeadStatement &B) {
    return A.Where < B.Where;
  });
  std::map<StringRef, std::vector<DeadStatement>> ByFile;
  for (DeadStatement &Each : Statements)
    ByFile[Each.Where.File].push_back(std::move(Each));

  std::vector<Removal> Removals;
  for (auto &[File, All] : ByFile) {
    StringRef Text = Sources.text(File);
    Tidier Tidy(Text);
    auto ForWholeLines = [&, &All = All](auto Widen) {
      for (DeadStatement &Each : All)
        if (Tidy.isWholeLines(Each.Where))
          Widen(Each);
    };
    join(All, Text, " \t");
    for (DeadStatement &Each : All)
      Tidy.takeLine(Each.Where);
    join(All, Text, "");
    ForWholeLines([&](DeadStatement &Each) {
      Tidy.takeCommentBelow(Each.Where);
      Tidy.takeComment(Each);
    });
    join(All, Text, " \t\r\n");
    ForWholeLines([&](DeadStatement &Each) {
      while (Tidy.takeNamespace(Each, KillersOf))
        Tidy.takeComment(Each);
    });
    join(All, Text, " \t\r\n");
    ForWholeLines(
        [&](DeadStatement &Each) { Tidy.takeBlankLines(Each.Where); });
    for (DeadStatement &Each : All)
      Removals.push_back({{{Each.Where, ""}}, std::move(Each.After)});
  }
  return Removals;
}

} // namespace launchfix
