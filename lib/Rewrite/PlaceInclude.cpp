#include "Rewrite/PlaceInclude.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchfix {

bool reaches(const DirectiveLine &Place, const Span &Uses) {
  return Place.End <= Uses.Begin && Uses.End <= Place.BranchEnd;
}

/// OpenCL's header defines it.
static constexpr StringLiteral SignOfOpenCl = "CL_SUCCESS";

/// NVRTC has no helper to include, and compiles no launch.
static constexpr StringLiteral SignOfNvrtc = "__CUDACC_RTC__";

/// C89 and Fortran would take the helper's comments for code.
static constexpr StringLiteral SignOfCxx = "__cplusplus";

/// The directive, without its `#`, that selects the #else of Line.
static std::string oppositeOf(const DirectiveLine &Line) {
  if (Line.Name == "if")
    return ("if !(" + Line.Rest + ")").str();
  return ((Line.Name == "ifdef" ? "ifndef " : "ifdef ") + Line.Rest).str();
}

/// The directive, without its `#`, that can leave out an #include at Place in
/// the builds that leave out Uses; else empty. Those may be of other languages,
/// such as Fortran, or be compiled where the helper is not.
static std::string conditionOf(const Span &Uses, unsigned Place,
                               ArrayRef<DirectiveLine> Lines) {
  bool MayHaveChanged = false;
  SmallVector<StringRef> Redefined;
  // For each open conditional, what selects its #else; empty if nothing does.
  SmallVector<std::string> Opposites;
  for (const DirectiveLine &Line : Lines) {
    if (Line.End <= Place)
      continue;
    if (Line.End > Uses.Begin)
      break;
    auto IsSettled = [&](StringRef Macro) {
      return is_contained({"__CUDACC__", "__NVCC__", "__CUDA__", "__HIPCC__",
                           "__HIP__", "__cplusplus", "__OPENCL_VERSION__"},
                          Macro) ||
             (!MayHaveChanged && !Macro.starts_with("__") &&
              // In an #if, one macro may expand to another.
              (Line.Name == "if" ? Redefined.empty()
                                 : !is_contained(Redefined, Macro)));
    };
    const bool CanBeCopied =
        Line.opensGroup() && !Line.IsInBraces &&
        Line.Rest.find_first_of("\\/") == StringRef::npos &&
        !identifiersIn(Line.Rest).empty() &&
        all_of(identifiersIn(Line.Rest), IsSettled);
    if (CanBeCopied && reaches(Line, Uses))
      return (Line.Name + " " + Line.Rest).str();
    if (Line.Name == "else" && reaches(Line, Uses) && !Opposites.empty())
      return Opposites.back();

    // An inner condition may be an error outside this one.
    if ((Line.opensGroup() || Line.isElse()) && reaches(Line, Uses))
      break;
    if (Line.opensGroup()) {
      Opposites.push_back(CanBeCopied ? oppositeOf(Line) : "");
    } else if (Line.Name == "define" || Line.Name == "undef") {
      Redefined.push_back(Line.Operand);
    } else if (!Line.isElse() && Line.Name != "endif") {
      MayHaveChanged = true;
    } else if (!Opposites.empty()) {
      Opposites.pop_back();
      if (Line.isElse())
        Opposites.emplace_back();
    }
  }
  return "";
}

bool serves(const DirectiveLine &Include, const Span &Uses,
            SourceFiles &Sources) {
  const std::vector<DirectiveLine> Lines =
      outline(Sources.text(Uses.File)).Directives;
  for (size_t At = 1; At + 1 < Lines.size(); ++At)
    if (Lines[At].End == Include.End && Lines[At + 1].Name == "endif" &&
        ((Lines[At - 1].Name == "ifdef" &&
          (Lines[At - 1].Operand == SignOfOpenCl ||
           Lines[At - 1].Operand == SignOfCxx)) ||
         (Lines[At - 1].Name == "ifndef" &&
          Lines[At - 1].Operand == SignOfNvrtc) ||
         (Lines[At - 1].Name + " " + Lines[At - 1].Rest).str() ==
             conditionOf(Uses, Lines[At + 1].End, Lines)))
      return reaches(Lines[At + 1], Uses);
  return reaches(Include, Uses);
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

/// Whether the first of Uses is in a conditional that asks for NVRTC, and that
/// begins after Place.
static bool isHiddenFromNvrtc(unsigned Place, const Span &Uses,
                              ArrayRef<DirectiveLine> Lines) {
  unsigned BranchEnd = 0;
  for (const DirectiveLine &Line : Lines) {
    const bool Asks =
        Line.Name.contains("if") && Line.Rest.contains(SignOfNvrtc);
    const bool GoesOn = Line.isElse() && BranchEnd && BranchEnd <= Line.End;
    if (Line.End > Place && Line.End <= Uses.Begin && (Asks || GoesOn))
      BranchEnd = std::max(BranchEnd, Line.BranchEnd);
    else if (Line.End <= Uses.Begin && BranchEnd <= Line.End)
      BranchEnd = 0;
  }
  return Uses.Begin < BranchEnd;
}

Edit placeInclude(StringRef Path, const Span &Uses, SourceFiles &Sources,
                  bool ServesOthers) {
  Outline Layout = outline(Sources.text(Uses.File));
  ArrayRef<DirectiveLine> Leading =
      ArrayRef(Layout.Directives).take_while([](const DirectiveLine &Line) {
        return Line.IsLeading;
      });
  std::string Break = Sources.lineBreak(Uses.File).str();
  std::string Text = "#include \"" + Path.str() + "\"" + Break;
  const std::optional<unsigned> After = afterIncludes(Leading, Uses);
  const std::optional<unsigned> Guard = afterGuard(Leading, Uses);
  const unsigned At = After.value_or(Guard.value_or(Layout.Start));
  std::string Condition =
      isHiddenFromNvrtc(After.value_or(0), Uses, Layout.Directives)
          ? "ifndef " + SignOfNvrtc.str()
          : conditionOf(Uses, At, Layout.Directives);
  if (Condition.empty() && ServesOthers)
    Condition = "ifdef " + SignOfCxx.str();
  if (!Condition.empty())
    Text = "#" + Condition + Break + Text + "#endif" + Break;
  if (After)
    return {{Uses.File, At, At}, Text};

  // The only include of a file is a paragraph of its own.

  if (Guard)
    Text = Break + Text;
  if (!Sources.text(Uses.File).substr(At).starts_with(Break))
    Text += Break;
  return {{Uses.File, At, At}, Text};
}

/// Other files may be part of a declaration, as a kernel's text often is.
static bool includesHeader(const DirectiveLine &Line) {
  const StringRef Extension = sys::path::extension(Line.Operand);
  return Line.Name == "include" &&
         (Line.IsLeading || Extension.starts_with(".h"));
}

/// Whether some build compiles what follows Place, and not the first of Uses.
static bool outlasts(const DirectiveLine &Place, const Span &Uses,
                     ArrayRef<DirectiveLine> Lines) {
  return any_of(Lines, [&](const DirectiveLine &Line) {
    return Place.End < Line.End && Line.End <= Uses.Begin &&
           Uses.Begin < Line.BranchEnd && Line.BranchEnd < Place.BranchEnd;
  });
}

Edit placeOpenClInclude(StringRef Path, const Span &Uses,
                        SourceFiles &Sources) {
  const StringRef Whole = Sources.text(Uses.File);
  const Outline Layout = outline(Whole);
  const DirectiveLine *Place = nullptr;
  bool FollowsHeader = false;
  for (const DirectiveLine &Line : Layout.Directives) {
    FollowsHeader |= includesHeader(Line);
    // What it includes may be the end of a declaration.
    const bool IsApart =
        !Line.IsInBraces &&
        (Line.IsLeading || !Whole.substr(Line.End).ltrim().starts_with(";"));
    if (FollowsHeader && IsApart && reaches(Line, Uses)) {
      Place = &Line;
      FollowsHeader = false;
    }
  }
  if (!Place)
    return placeInclude(Path, Uses, Sources);
  const std::string Break = Sources.lineBreak(Uses.File).str();
  std::string Text = "#include \"" + Path.str() + "\"" + Break;
  // A build that leaves the enqueues out may have no OpenCL.
  if (outlasts(*Place, Uses, Layout.Directives))
    Text = "#ifdef " + SignOfOpenCl.str() + Break + Text + "#endif" + Break;
  return {{Uses.File, Place->End, Place->End}, Text};
}

} // namespace launchfix
