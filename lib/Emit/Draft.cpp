#include "Emit/Draft.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace launchfix {

std::optional<Draft> Draft::make(StringRef Old, ArrayRef<Piece> Pieces) {
  // Insertions at one place keep their order.
  std::multimap<Span, Piece> ByPlace;
  for (const Piece &Each : Pieces)
    ByPlace.emplace(Each.Change.Range, Each);
  Draft Result;
  Result.Old = Old;
  unsigned Free = 0;
  for (auto &[Range, Each] : ByPlace) {
    if (Range.Begin < std::exchange(Free, Range.End))
      return std::nullopt;
    Result.Pieces.push_back(std::move(Each));
  }
  Result.rebuild();
  return Result;
}

void Draft::rebuild() {
  New.clear();
  unsigned Copied = 0;
  for (Piece &Each : Pieces) {
    New += Old.slice(Copied, Each.Change.Range.Begin);
    Each.Begin = New.size();
    New += Each.Change.Text;
    Each.End = New.size();
    Copied = Each.Change.Range.End;
  }
  New += Old.substr(Copied);
}

std::optional<unsigned> Draft::oldOffset(unsigned Offset) const {
  auto Next = partition_point(
      Pieces, [&](const Piece &Each) { return Each.Begin <= Offset; });
  if (Next == Pieces.begin())
    return Offset;
  if (Offset < Next[-1].End)
    return std::nullopt;
  return Next[-1].Change.Range.End + (Offset - Next[-1].End);
}

unsigned Draft::newOffset(unsigned Offset) const {
  auto Next = partition_point(Pieces, [&](const Piece &Each) {
    return Each.Change.Range.Begin <= Offset;
  });
  if (Next == Pieces.begin())
    return Offset;
  const unsigned OldEnd = Next[-1].Change.Range.End;
  return Offset < OldEnd ? Next[-1].Begin : Next[-1].End + (Offset - OldEnd);
}

/// Joins Gap and the pieces that it touches into one. Gaps come last first, so
/// the text before each is still as the offsets say.
void Draft::fold(const Edit &Gap) {
  const unsigned Begin = Gap.Range.Begin, End = Gap.Range.End;
  auto First = partition_point(
      Pieces, [&](const Piece &Each) { return Each.End < Begin; });
  auto Last = partition_point(
      Pieces, [&](const Piece &Each) { return Each.Begin <= End; });
  if (First == Last) {
    bool IsNearerNext =
        First == Pieces.begin() ||
        (First != Pieces.end() && First->Begin - End < Begin - First[-1].End);
    const Piece &Near = IsNearerNext ? *First : First[-1];
    unsigned From = *oldOffset(Begin);
    Span Range{Near.Change.Range.File, From, From + (End - Begin)};
    Pieces.insert(First, {{Range, Gap.Text}, Near.Owner, Begin, End});
    return;
  }
  // Each fix must stand without the others. Space between two goes with the
  // later.
  while (First->End <= Begin && First->Owner != Last[-1].Owner)
    ++First;
  if (std::any_of(First, Last, [&](const Piece &Each) {
        return Each.Owner != First->Owner;
      }))
    return;
  Piece Joined{{First->Change.Range, ""},
               First->Owner,
               std::min(Begin, First->Begin),
               std::max(End, Last[-1].End)};
  Joined.Change.Range.Begin -= First->Begin - Joined.Begin;
  Joined.Change.Range.End =
      Last[-1].Change.Range.End + (Joined.End - Last[-1].End);
  std::string &Text = Joined.Change.Text;
  unsigned Copied = Joined.Begin;
  for (const Piece &Each : make_range(First, Last)) {
    Text += text().slice(Copied, Each.Begin);
    Text += Each.Change.Text;
    Copied = Each.End;
  }
  Text += text().slice(Copied, Joined.End);
  Text.replace(Begin - Joined.Begin, End - Begin, Gap.Text);
  Pieces.insert(Pieces.erase(First, Last), std::move(Joined));
}

void Draft::respace(ArrayRef<Edit> Gaps) {
  for (const Edit &Gap : reverse(Gaps))
    if (text().slice(Gap.Range.Begin, Gap.Range.End) != Gap.Text)
      fold(Gap);
  rebuild();
}

} // namespace launchfix
