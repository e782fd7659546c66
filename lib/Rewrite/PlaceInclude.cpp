#include "Rewrite/PlaceInclude.h"

using namespace llvm;

namespace launchfix {

bool reaches(const DirectiveLine &Place, const Span &Uses) {
  return Place.End <= Uses.Begin && Uses.End <= Place.BranchEnd;
}

/// The run ends at a #define, since a macro could break the helper. Includes in
/// a conditional that Uses is outside of end at its #endif.
static std::optional<unsigned> afterIncludes(ArrayRef<DirectiveLine> Leading,
                                             const Span &Uses) {
  std::optional<unsigned> Place;
  bool FollowsInclude = false, IsAmongOwn = false;
  for (const DirectiveLine &Line : Leading) {
    if (Place && Line.Name == "define")
      break;
    // A project's own includes stay together, above the standard library's.
    if (IsAmongOwn && Line.Name == "include" && !Line.Operand.contains('.'))
      continue;
    IsAmongOwn = Line.Name == "include" && Line.Rest.starts_with("\"") &&
                 reaches(Line, Uses);
    FollowsInclude |= Line.Name == "include";
    if (FollowsInclude && reaches(Line, Uses)) {
      Place = Line.End;
      FollowsInclude = false;
    }
  }
  return Place;
}

static std::optional<unsigned> afterGuard(ArrayRef<DirectiveLine> Leading,
                                          const Span &Uses) {
  std::optional<unsigned> Place;
  for (auto [Index, Line] : enumerate(Leading)) {
    bool IsOnce = Line.Name == "pragma" && Line.Operand == "once";
    bool IsGuard = Index > 0 && Line.Name == "define" &&
                   Leading[Index - 1].Name == "ifndef" &&
                   Leading[Index - 1].Operand == Line.Operand;
    if ((IsOnce || IsGuard) && reaches(Line, Uses))
      Place = Line.End;
  }
  return Place;
}

Edit placeInclude(StringRef Path, const Span &Uses, SourceFiles &Sources) {
  Outline Layout = outline(Sources.text(Uses.File));
  ArrayRef<DirectiveLine> Leading =
      ArrayRef(Layout.Directives).take_while([](const DirectiveLine &Line) {
        return Line.IsLeading;
      });
  std::string Break = Sources.lineBreak(Uses.File).str();
  std::string Text = "#include \"" + Path.str() + "\"" + Break;
  if (std::optional<unsigned> At = afterIncludes(Leading, Uses))
    return {{Uses.File, *At, *At}, Text};

  // The only include of a file is a paragraph of its own.
  std::optional<unsigned> Guard = afterGuard(Leading, Uses);
  unsigned At = Guard.value_or(Layout.Start);
  if (Guard)
    Text = Break + Text;
  if (!Sources.text(Uses.File).substr(At).starts_with(Break))
    Text += Break;
  return {{Uses.File, At, At}, Text};
}

} // namespace launchfix
