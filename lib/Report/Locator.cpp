#include "Report/Locator.h"
#include "Source/Encoding.h"
#include "Source/Printable.h"

using namespace llvm;

namespace launchfix {

unsigned Cursor::characterColumn() const {
  auto StartsCharacter = [](char Byte) { return (Byte & 0xC0) != 0x80; };
  return count_if(validUTF8(Before), StartsCharacter) + 1;
}

Locator::Locator(SourceFiles &Sources, ArrayRef<FileChange> Changes)
    : Sources(Sources) {
  for (const FileChange &Change : Changes) {
    Rewritten.add(Change.File, Change.After);
    Move Last;
    for (const auto &[Range, Text] : Change.Edits) {
      unsigned Begin = Last.New.End + (Range.Begin - Last.Old.End);
      Last = {Range, {Range.File, Begin, Begin + unsigned(Text.size())}};
      Moves[Change.File].push_back(Last);
    }
  }
}

Span Locator::moved(const Span &Range) const {
  auto Found = Moves.find(Range.File);
  if (Found == Moves.end())
    return Range;
  // Each end follows the last edit before it; inside one, it goes to its edge.
  ArrayRef<Move> All = Found->second;
  Span Result = Range;
  if (const Move *Next = partition_point(
          All, [&](const Move &M) { return M.Old.Begin <= Range.Begin; });
      Next != All.begin()) {
    const auto &[Old, New] = Next[-1];
    Result.Begin =
        Range.Begin < Old.End ? New.Begin : New.End + (Range.Begin - Old.End);
  }
  if (const Move *Next = partition_point(
          All, [&](const Move &M) { return M.Old.Begin < Range.End; });
      Next != All.begin()) {
    const auto &[Old, New] = Next[-1];
    Result.End = New.End + (std::max(Range.End, Old.End) - Old.End);
  }
  Result.End = std::max(Result.Begin, Result.End);
  return Result;
}

Cursor Locator::at(const Span &Place) {
  SourceFiles &Files = current(Place.File);
  auto [Line, Column] = Files.position(Place);
  StringRef Text = Files.text(Files.lineOf(Place));
  Cursor Result{Line, Text.take_front(Column - 1), Text.substr(Column - 1)};
  if (Line == 1)
    Result.Before = withoutByteOrderMark(Result.Before);
  return Result;
}

} // namespace launchfix
