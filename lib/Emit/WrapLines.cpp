#include "Emit/WrapLines.h"
#include "llvm/ADT/Sequence.h"
#include <set>

using namespace llvm;

namespace launchfix {
namespace {

/// Tokens are named by their indexes, and lines by their first tokens.
class Wrapper {
public:
  Wrapper(const Draft &File, const FileStyle &Style)
      : File(File), Style(Style), Text(File.text()),
        Tokens(tokenize(Text, 0, Comments::Keep)),
        Around(enclosingBrackets(Tokens)) {}

  std::vector<Edit> run() {
    for (const Draft::Piece &Each : File.pieces())
      for (size_t At = partition_point(Tokens,
                                       [&](const Token &T) {
                                         return T.end() <= Each.Begin;
                                       }) -
                       Tokens.begin();
           At < Tokens.size() && Tokens[At].Offset < Each.End; ++At)
        Pending.insert(firstOnLine(At));
    while (!Pending.empty())
      layOut(firstOnLine(Pending.extract(Pending.begin()).value()));
    std::vector<Edit> Edits;
    Edits.reserve(Gaps.size());
    for (const auto &[At, Gap] : Gaps)
      Edits.push_back({{"", Tokens[At - 1].end(), Tokens[At].Offset}, Gap});
    return Edits;
  }

private:
  struct Break {
    size_t Before;
    std::string Indent;
    unsigned Cost;
  };

  StringRef gap(size_t At) const {
    auto It = Gaps.find(At);
    return It != Gaps.end()
               ? StringRef(It->second)
               : Text.slice(At ? Tokens[At - 1].end() : 0, Tokens[At].Offset);
  }
  bool startsLine(size_t At) const {
    return At == 0 || At == Tokens.size() || gap(At).contains('\n');
  }
  size_t firstOnLine(size_t At) const {
    while (!startsLine(At))
      --At;
    return At;
  }
  /// One past the last token of code on the line.
  size_t endOfLine(size_t At) const {
    size_t End = At + 1;
    while (!startsLine(End))
      ++End;
    while (End > At + 1 && Tokens[End - 1].Is == Token::Comment)
      --End;
    return End;
  }
  std::string indentOf(size_t At) const {
    StringRef Gap = gap(firstOnLine(At));
    return indentationOf(Gap.substr(Gap.rfind('\n') + 1)).str();
  }
  /// The columns from the start of First to the end of the token before End.
  unsigned length(size_t First, size_t End) const {
    unsigned Length = 0;
    for (size_t At = First; At < End; ++At)
      Length += (At == First ? 0 : gap(At).size()) + widthOf(Tokens[At].Text);
    return Length;
  }
  unsigned columnAfter(size_t At) const {
    return widthOf(indentOf(At)) + length(firstOnLine(At), At + 1);
  }
  /// The indentation that puts a line under what follows the bracket Open.
  std::string alignedIn(size_t Open) const {
    return indentOf(Open) +
           std::string(
               length(firstOnLine(Open), Open + 1) + gap(Open + 1).size(), ' ');
  }
  /// No tab may follow the spaces that align a line.
  std::string hang(const std::string &Indent) const {
    return Indent + (StringRef(Indent).ends_with(" ")
                         ? std::string(widthOf(Style.Continuation), ' ')
                         : Style.Continuation);
  }
  void breakBefore(size_t At, const std::string &Indent) {
    Gaps[At] =
        (Tokens[At].InDirective ? " \\" : "") + Style.Break.str() + Indent;
  }

  /// The old line of a token that no edit wrote, up to the token and whole.
  std::optional<std::pair<StringRef, StringRef>> oldLine(size_t At) const {
    std::optional<unsigned> Offset = File.oldOffset(Tokens[At].Offset);
    if (!Offset)
      return std::nullopt;
    StringRef Old = File.oldText();
    size_t Begin = Old.take_front(*Offset).rfind('\n') + 1;
    return std::pair(Old.slice(Begin, *Offset),
                     Old.slice(Begin, Old.find('\n', *Offset)));
  }

  /// Whether a line was aligned with the bracket around it, before the edits.
  bool wasAligned(size_t Line) const {
    size_t Open = Around[Line];
    auto Old = oldLine(Open);
    return Old && widthOf(indentOf(Line)) == widthOf(Old->first) +
                                                 Tokens[Open].Text.size() +
                                                 gap(Open + 1).size();
  }

  /// By bracket, the later lines of the lists that begin on this one.
  std::map<size_t, std::vector<size_t>> continuedLists(size_t First,
                                                       size_t End) const {
    std::map<size_t, std::vector<size_t>> Lines;
    auto IsInLine = [&](size_t Open) {
      return Open != NoBracket && Open >= First && Tokens[Open] != "{";
    };
    for (size_t At = End; At < Tokens.size() && IsInLine(Around[At]); ++At)
      if (size_t Open = Around[At];
          Open < End && startsLine(At) && !startsLine(Open + 1) &&
          Tokens[At] != ")" &&
          Tokens[At].InDirective == Tokens[Open].InDirective)
        Lines[Open].push_back(At);
    return Lines;
  }

  void layOut(size_t First) {
    const size_t End = endOfLine(First);
    if (any_of(ArrayRef(Tokens).slice(First, End - First),
               [](const Token &T) { return T.Text.contains('\n'); }))
      return;
    Limit = Style.Width;
    for (size_t At = First; At < End; ++At)
      if (auto Old = oldLine(At))
        Limit = Style.limitFor(Old->second);
    auto Lists = continuedLists(First, End);

    const bool IsTooLong = columnAfter(End - 1) > Limit;
    if (Tokens[First].InDirective ? gainsStatement(First, End)
                                  : IsTooLong || meetsBrace(First, End))
      separateStatements(First, End);
    if (IsTooLong)
      wrapAll(First, End);
    for (const auto &[Open, Lines] : Lists)
      if (startsLine(Open + 1) || wasAligned(Lines.front()))
        realign(Open, Lines);
  }

  /// Whether a new statement follows a `}` on the line, or a new `}` has an old
  /// one after it.
  bool meetsBrace(size_t First, size_t End) const {
    for (size_t At = First + 1; At < End; ++At)
      if (Tokens[At - 1] == "}" &&
          (Tokens[At] == "}" ? !oldLine(At - 1) && oldLine(At)
                             : beginsNewStatement(At)))
        return true;
    return false;
  }
  bool beginsNewStatement(size_t At) const {
    return Tokens[At] == "const" && !oldLine(At) &&
           (At == 0 || isBlock(Around[At]));
  }

  bool gainsStatement(size_t First, size_t End) const {
    return any_of(seq(First, End),
                  [&](size_t At) { return beginsNewStatement(At); });
  }

  /// Whether a statement begins at At, which follows a `}`.
  bool followsBlock(size_t At) const {
    return beginsNewStatement(At) ||
           (isBlock(Around[At - 1]) &&
            (Tokens[At].Is == Token::Word || Tokens[At] == "{") &&
            !is_contained({"else", "while", "catch"}, Tokens[At].Text));
  }

  void wrapAll(size_t First, size_t End) {
    for (size_t At = First; At < End; ++At)
      if (startsLine(At))
        wrap(At);
  }

  /// Fills the lines of a list afresh, if its first had to be broken. Not if it
  /// has one item on each, or comments or inner lists that its breaks belong
  /// to.
  bool refill(size_t Open, ArrayRef<size_t> Lines) {
    if (Gaps.lower_bound(Open + 2) == Gaps.lower_bound(Lines.front()))
      return false;
    size_t Items = 1;
    for (size_t At = Open + 2; At < endOfLine(Lines.back()); ++At) {
      if (Tokens[At].Is == Token::Comment ||
          (startsLine(At) && Around[At] != Open))
        return false;
      Items += Tokens[At] == "," && Around[At] == Open;
    }
    if (Items <= Lines.size() + 1)
      return false;
    const size_t End = endOfLine(Lines.back());
    for (size_t At = Open + 2; At < End; ++At)
      if (startsLine(At))
        Gaps[At] = " ";
    wrapAll(Open + 1, End);
    return true;
  }

  /// Lines follow their bracket, or hang below it if they would not fit.
  void realign(size_t Open, ArrayRef<size_t> Lines) {
    unsigned Column = widthOf(alignedIn(Open));
    if (!startsLine(Open + 1) && Column > widthOf(indentOf(Lines.front())) &&
        any_of(Lines, [&](size_t Line) {
          return Column + length(Line, endOfLine(Line)) > Limit;
        })) {
      // A break in the first line was aligned too.
      for (size_t At = Open + 2; At < Lines.front(); ++At)
        if (Gaps.count(At) && Around[At] == Open)
          breakBefore(At, hang(indentOf(Open)));
      breakBefore(Open + 1, hang(indentOf(Open)));
    }
    if (startsLine(Open + 1) && refill(Open, Lines))
      return;
    std::string Indent =
        startsLine(Open + 1) ? indentOf(Open + 1) : alignedIn(Open);
    for (size_t Line : Lines)
      if (widthOf(Indent) != widthOf(indentOf(Line)))
        Gaps[Line] = gap(Line).rsplit('\n').first.str() + "\n" + Indent;
  }

  bool isBlock(size_t Open) const {
    if (Open == NoBracket)
      return true;
    for (size_t At = Open + 1; Tokens[Open] == "{" && At < Tokens.size(); ++At)
      if (Around[At] == Open && (Tokens[At] == ";" || Tokens[At] == "}"))
        return Tokens[At] == ";" || Tokens[At - 1] == "}";
    return false;
  }

  /// Gives each statement of a line that has several a line of its own.
  void separateStatements(size_t First, size_t End) {
    auto InsideOf = [&](size_t Open) {
      return Open != NoBracket && Open >= First ? indentOf(Open) + Style.Indent
                                                : indentOf(First);
    };
    for (size_t At = First + 1; At < End; ++At) {
      const Token &Last = Tokens[At - 1];
      size_t Open = Around[At];
      if (Tokens[At].Is == Token::Comment ||
          !(Last == ";" || Last == "{" || Last == "}") || !isBlock(Open))
        continue;
      if (Tokens[At] == "}" && Open != NoBracket)
        breakBefore(At, indentOf(Open));
      else if (Last != "}" || followsBlock(At))
        breakBefore(At, InsideOf(Open));
    }
  }

  /// Whether the comma before At is among template arguments.
  bool isInAngles(size_t At) const {
    int Depth = 0;
    for (size_t Back = At - 1; Back > 0 && Back != Around[At]; --Back) {
      const Token &T = Tokens[Back];
      if (T == ";")
        break;
      if (Around[Back] != Around[At])
        continue;
      Depth += T == ">" ? 1 : T == ">>" ? 2 : 0;
      if (T == "<" && gap(Back).empty() && --Depth < 0)
        return true;
    }
    return false;
  }

  /// The cost of a break before At, if it may be broken there. Each bracket
  /// around it costs 10.
  std::optional<unsigned> costOfBreak(size_t At) const {
    const Token &Last = Tokens[At - 1], &Next = Tokens[At];
    size_t Open = Around[At];
    bool InChevrons = Open != NoBracket && Tokens[Open].Text.starts_with("<<");
    if (Next.Is == Token::Comment)
      return std::nullopt;
    if (Last == ",")
      return isInAngles(At) ? 20 : !InChevrons || Next == "launchfix" ? 1 : 8;
    if (Last == ";" || Last == "&&" || Last == "||")
      return 1;
    if (Last == ")" && Next == ".")
      return is_contained({"grid", "block"}, Tokens[At + 1].Text.rtrim('_'))
                 ? 9
                 : 3;
    if (Last == "=")
      return 6;
    if (Last == ")" && Next.Is == Token::Word && Next != "const" &&
        !gap(At).empty())
      return 0;
    if (Last == "(" && Next != ")" && At > 1 && gap(At - 1).empty())
      return Tokens[At - 2].Text.ends_with(">>") ? 0 : 4;
    if (Last == "<<<")
      return 40;
    if (Last == "+" || Last == "*" || Last == "?" || Last == ":")
      if (!gap(At - 1).empty() && !gap(At).empty())
        return Last == "*" ? 14 : 12;
    return std::nullopt;
  }

  /// Where the line would go on after a break before At.
  std::string indentAfterBreak(size_t First, size_t At) const {
    size_t Open = Around[At];
    if (isBlock(Open) ||
        (Tokens[At].InDirective && !Tokens[Open].InDirective)) {
      // The line on which the statement, or the part after `=`, begins.
      auto Continues = [&](size_t Line) {
        return Line > Open + 1 && (Around[Line] != Open || Tokens[Line] == ".");
      };
      while (Continues(First))
        First = firstOnLine(First - 1);
      bool IsBody = Tokens[At - 1] == ")" && Tokens[At] != ".";
      return indentOf(First) + (IsBody ? Style.Indent : Style.Continuation);
    }
    if (Open + 1 == At)
      return hang(indentOf(Open));
    std::string Indent = Open < First && Around[First] == Open ? indentOf(First)
                         : startsLine(Open + 1) ? indentOf(Open + 1)
                                                : alignedIn(Open);
    bool IsItem = Tokens[At - 1] == "," || Tokens[At - 1] == ";" ||
                  Tokens[At - 1] == "&&" || Tokens[At - 1] == "||";
    return IsItem || Tokens[First] == "." ? Indent : hang(Indent);
  }

  /// Where the options of the call at First begin; else End.
  size_t endOfCall(size_t First, size_t End) const {
    size_t At = First;
    while (At < End && (Tokens[At] != "." || Around[At] != Around[First]))
      ++At;
    return std::max(At, First + 1);
  }

  /// The option that follows the list in which a line begins at First; else
  /// End. It gets a line of its own, so as not to hide at the end of that list.
  size_t optionAfterList(size_t First, size_t End) const {
    size_t At = First + 1;
    while (At < End && (Tokens[At] != "." || Tokens[At - 1] != ")" ||
                        Around[At - 1] >= First || !isBlock(Around[At])))
      ++At;
    return At;
  }

  /// Breaks the line once, if it is too long. The cheapest break is shallow,
  /// and leaves few lines to follow.
  void wrap(size_t First) {
    const size_t End = endOfLine(First);
    const unsigned Width = Style.Width - (Tokens[First].InDirective ? 2 : 0);
    if (const size_t At = optionAfterList(First, End);
        At < End && Gaps.count(First) && columnAfter(At - 1) <= Width)
      return breakBefore(At, indentAfterBreak(First, At));
    if (columnAfter(End - 1) <= Width)
      return;
    std::optional<Break> Best;
    for (size_t At = First + 1; At < End; ++At) {
      std::optional<unsigned> Cost = costOfBreak(At);
      if (!Cost)
        continue;
      std::string Indent = indentAfterBreak(First, At);
      const unsigned Left = columnAfter(At - 1), Start = widthOf(Indent);
      if (Start >= Left || Start >= Width)
        continue;
      for (size_t Open = Around[At]; !isBlock(Open); Open = Around[Open])
        *Cost += 10;
      *Cost += 12 * std::max<unsigned>((length(At, End) - 1) / (Width - Start),
                                       optionAfterList(At, End) < End);
      if (Tokens[At - 1] == "=" &&
          Start + length(At, endOfCall(At, End)) > Width)
        *Cost += 20;
      // A line that was too wide already is not worth a break in the chevrons.
      bool MayExceed = Limit > Style.Width && Left <= Limit &&
                       Tokens[At - 1] == "(" && At > 1 &&
                       Tokens[At - 2].Text.ends_with(">>");
      if (Left > Width && !MayExceed)
        *Cost += 1000 + 100 * (Left - Width);
      if (!Best || *Cost <= Best->Cost)
        Best = {At, std::move(Indent), *Cost};
    }
    if (Best)
      breakBefore(Best->Before, Best->Indent);
  }

  const Draft &File;
  const FileStyle &Style;
  StringRef Text;
  const std::vector<Token> Tokens;
  const std::vector<size_t> Around;
  /// How wide the line that is being laid out may stay.
  unsigned Limit = 0;
  /// The changed lines that are still to be laid out.
  std::set<size_t> Pending;
  /// The new space before a token.
  std::map<size_t, std::string> Gaps;
};

} // namespace

std::vector<Edit> wrapLines(const Draft &File, const FileStyle &Style) {
  return Wrapper(File, Style).run();
}

} // namespace launchfix
