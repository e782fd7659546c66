#include "Emit/FormatFixes.h"
#include "Emit/QuotedGaps.h"
#include "Emit/WrapLines.h"
#include "Limits/Budget.h"
#include "clang/Format/Format.h"

using namespace llvm;
using clang::tooling::Range;

namespace launchfix {

/// The new code of each edit, without the space around it.
static std::vector<Range> changedCode(const Draft &File) {
  std::vector<Range> Ranges;
  for (const Draft::Piece &Each : File.pieces())
    if (StringRef Code = File.text().slice(Each.Begin, Each.End).trim();
        !Code.empty())
      Ranges.emplace_back(Code.begin() - File.text().begin(), Code.size());
  return Ranges;
}

/// Each statement that holds a part of those ranges.
static std::vector<Range> statementsAround(ArrayRef<Range> Changed,
                                           ArrayRef<Token> Tokens) {
  std::vector<size_t> Around = enclosingBrackets(Tokens);
  auto EndsAt = [&](size_t At) {
    const Token &T = Tokens[At], &Next = Tokens[At + 1];
    if (T.InDirective || Next.InDirective)
      return Next.StartsLine;
    return T == "{" || T == "}" ||
           (T == ";" && (Around[At] == NoBracket || Tokens[Around[At]] != "("));
  };
  auto IndexOf = [&](unsigned Offset) -> size_t {
    return partition_point(Tokens.drop_back(),
                           [&](const Token &T) { return T.end() <= Offset; }) -
           Tokens.begin();
  };
  std::vector<Range> Statements;
  for (const Range &Each : Changed) {
    size_t First = IndexOf(Each.getOffset());
    size_t Last = IndexOf(Each.getOffset() + Each.getLength() - 1);
    while (First > 0 && !EndsAt(First - 1))
      --First;
    for (size_t At = First; At < Tokens.size() && First <= Last; ++At)
      if (At + 1 == Tokens.size() || EndsAt(At)) {
        Statements.emplace_back(Tokens[First].Offset,
                                Tokens[At].end() - Tokens[First].Offset);
        First = At + 1;
      }
  }
  return Statements;
}

/// Where, in the new text, the old broke Style on a line that no edit touches.
static std::vector<unsigned>
oldLapses(const Draft &File, StringRef Path,
          const clang::format::FormatStyle &Style) {
  StringRef Old = File.oldText();
  std::vector<Range> Lines;
  for (const Draft::Piece &Each : File.pieces()) {
    const Span &Where = Each.Change.Range;
    size_t Begin = Old.take_front(Where.Begin).rfind('\n') + 1;
    if (!StringRef(Each.Change.Text).trim().empty())
      Lines.emplace_back(Begin,
                         Old.slice(Begin, Old.find('\n', Where.End)).size());
  }
  std::vector<unsigned> Lapses;
  for (const auto &Each : clang::format::reformat(Style, Old, Lines, Path)) {
    Range Place(Each.getOffset(), 0);
    if (none_of(Lines, [&](const Range &Line) { return Line.contains(Place); }))
      Lapses.push_back(File.newOffset(Each.getOffset()));
  }
  return Lapses;
}

/// What clang-format would do to the spacing of the changed statements. It
/// would also touch their neighbours, and a style may ask it to rewrite code.
static std::vector<Edit> clangFormat(const Draft &File, StringRef Path,
                                     const FileStyle &Habits) {
  using clang::format::FormatStyle;
  FormatStyle Style = *Habits.Project;
  Style.ReflowComments = FormatStyle::RCS_Never;
  Style.BreakStringLiterals = Style.InsertBraces = Style.RemoveBracesLLVM =
      false;
  Style.QualifierAlignment = FormatStyle::QAS_Leave;
  Style.RemoveParentheses = FormatStyle::RPS_Leave;
  Style.LineEnding =
      Habits.Break == "\n" ? FormatStyle::LE_LF : FormatStyle::LE_CRLF;
  // For C++03 it would write `> > >`.
  Style.Standard = FormatStyle::LS_Latest;

  StringRef Text = File.text();
  std::vector<Token> Tokens = tokenize(Text);
  std::vector<Range> Changed = changedCode(File);
  if (Changed.empty())
    return {};
  std::vector<Range> Statements = statementsAround(Changed, Tokens);
  // A statement that its author did not format keeps its other lines.
  for (unsigned Lapse : oldLapses(File, Path, Style))
    erase_if(Statements, [&](const Range &S) {
      return S.getOffset() < Lapse && Lapse < S.getOffset() + S.getLength();
    });
  auto IsSpace = [](StringRef Gap) { return Gap.trim(" \t\r\n\\").empty(); };
  std::vector<Edit> Gaps;
  for (const auto &Each : clang::format::reformat(Style, Text, Changed, Path)) {
    Range Gap(Each.getOffset(), Each.getLength());
    const unsigned Begin = Gap.getOffset(), End = Begin + Gap.getLength();
    // The space before a statement is the fix's if the fix wrote a part of it.
    bool IsNew = any_of(File.pieces(), [&](const Draft::Piece &P) {
      return P.Begin < End && Begin < P.End && P.Begin != P.End;
    });
    bool IsOurs = any_of(Statements, [&](const Range &S) {
      bool Trails = S.getOffset() + S.getLength() == Begin &&
                    !Text.slice(Begin, End).contains('\n');
      return S.contains(Gap) || Trails || (IsNew && S.getOffset() == End);
    });
    if (IsOurs && IsSpace(Text.slice(Begin, End)) &&
        IsSpace(Each.getReplacementText()))
      Gaps.push_back({{Path, Begin, End}, Each.getReplacementText().str()});
  }
  std::string After = applyEdits(Text, 0, Gaps);
  bool KeepsTokens =
      llvm::equal(Tokens, tokenize(After), [](const Token &A, const Token &B) {
        return A.Text == B.Text && A.InDirective == B.InDirective;
      });
  return KeepsTokens ? Gaps : std::vector<Edit>();
}

/// Applies those of Gaps that change no string which a macro makes.
static void respace(Draft &File, std::vector<Edit> Gaps,
                    ArrayRef<std::string> Macros) {
  if (Gaps.empty())
    return;
  const std::vector<Token> Tokens = tokenize(File.text());
  const std::vector<bool> Quoted = findQuotedGaps(Tokens, Macros);
  erase_if(Gaps, [&](const Edit &Gap) {
    const size_t Next =
        partition_point(
            Tokens, [&](const Token &T) { return T.Offset < Gap.Range.End; }) -
        Tokens.begin();
    return Next < Tokens.size() && Quoted[Next] &&
           Gap.Text.empty() != (Gap.Range.Begin == Gap.Range.End);
  });
  File.respace(Gaps);
}

void formatFixes(ArrayRef<Fix *> Fixes, ArrayRef<std::string> Macros,
                 FileStyles &Styles) {
  std::map<StringRef, std::vector<Draft::Piece>> ByFile;
  for (Fix *Each : Fixes) {
    sortEdits(Each->Edits);
    for (Edit &Change : std::exchange(Each->Edits, {}))
      ByFile[Change.Range.File].push_back({Change, Each});
  }
  for (auto &[Path, Pieces] : ByFile) {
    const Budget Fixing(Budget::Fixing, Path);
    if (std::optional<Draft> File =
            Draft::make(Styles.sources().text(Path), Pieces);
        File && Fixing.failure().empty()) {
      // Wrapping comes first, so that it stands where clang-format is off.
      const FileStyle &Style = Styles.of(Path);
      respace(*File, wrapLines(*File, Style), Macros);
      if (Style.Project)
        respace(*File, clangFormat(*File, Path, Style), Macros);
      Pieces = File->pieces();
    }
    for (Draft::Piece &Each : Pieces)
      Each.Owner->Edits.push_back(std::move(Each.Change));
  }
}

} // namespace launchfix
