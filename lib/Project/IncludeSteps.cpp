#include "Project/IncludeSteps.h"
#include "Source/Directives.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace launchfix {

static void addStep(const DirectiveLine &Line,
                    std::vector<IncludeStep> &Steps) {
  std::vector<std::string> Operand = {Line.Operand.str()};
  if (Line.Name == "include" && Line.Rest.starts_with("\"")) {
    Steps.push_back({IncludeStep::IncludeQuoted, Operand});
  } else if (Line.Name == "include" && Line.Rest.starts_with("<")) {
    Steps.push_back({IncludeStep::IncludeAngled, Operand});
  } else if (Line.Name == "define" || Line.Name == "undef") {
    if (Steps.size() == 1 && Steps[0].Is == IncludeStep::If &&
        Steps[0].Names == Operand)
      Steps[0].Is = IncludeStep::IfCertain;
    Steps.push_back({IncludeStep::Define, Operand});
  } else if (Line.Name == "ifdef" &&
             is_contained({"__CUDACC__", "__NVCC__", "__cplusplus"},
                          Line.Rest)) {
    Steps.push_back({IncludeStep::IfCertain});
  } else if (Line.opensGroup()) {
    Steps.push_back({IncludeStep::If, identifiersIn(Line.Rest)});
  } else if (Line.isElse()) {
    Steps.push_back({IncludeStep::Else, identifiersIn(Line.Rest)});
  } else if (Line.Name == "endif") {
    Steps.push_back({IncludeStep::Endif});
  } else if (Line.Name.starts_with("include") || Line.Name == "import") {
    Steps.push_back({IncludeStep::IncludeUnknown});
  } else if (Line.Name == "pragma" &&
             is_contained({"pack", "pop_macro", "push_macro"}, Line.Operand)) {
    Steps.push_back({IncludeStep::Code});
  }
}

/// The macro that Line pushes or pops, as Pragma says; else empty.
static StringRef operandOf(StringRef Pragma, const DirectiveLine &Line) {
  return Line.Name == "pragma" && Line.Operand == Pragma
             ? Line.Rest.split('"').second.split('"').first
             : "";
}

std::vector<IncludeStep> includeSteps(StringRef Text) {
  Outline Layout = outline(Text);
  std::vector<IncludeStep> Steps;
  // A macro that its branch restores, as launchfix.cuh does, is unchanged for
  // the libraries that follow.
  struct Push {
    unsigned BranchEnd;
    size_t Step;
  };
  std::map<StringRef, Push> Pushes;
  const bool MayHidePush = Text.contains("_Pragma");
  for (const DirectiveLine &Line : Layout.Directives) {
    if (Line.FollowsCode)
      Steps.push_back({IncludeStep::Code});
    addStep(Line, Steps);
    // A header in between sees the macro, and may push or pop it.
    if (MayHidePush || Line.Name.starts_with("include") ||
        Line.Name == "import")
      Pushes.clear();
    if (StringRef Macro = operandOf("push_macro", Line); !Macro.empty())
      Pushes[Macro] = {Line.BranchEnd, Steps.size()};
    if (auto Last = Pushes.extract(operandOf("pop_macro", Line));
        Last && Last.mapped().BranchEnd == Line.BranchEnd)
      for (IncludeStep &Step : drop_begin(Steps, Last.mapped().Step))
        if (Step.Is == IncludeStep::Define)
          erase(Step.Names, Last.key());
  }
  if (Layout.EndsInCode)
    Steps.push_back({IncludeStep::Code});
  return Steps;
}

} // namespace launchfix
