#include "Report/Measure/DescribeCopies.h"
#include "Report/Measure/DescribeRun.h"
#include "Report/Quantities.h"
#include "Source/Printable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchfix {
namespace {

std::optional<double> speedUp(double Before, double After) {
  return Before > 0 && After > 0 ? Before / After : std::optional<double>();
}

std::vector<std::string> timeCells(std::string Name, std::string Calls,
                                   double Before, double After) {
  auto Time = [](double Seconds) {
    return Seconds > 0 ? duration(Seconds) : "-";
  };
  const std::optional<double> Ratio = speedUp(Before, After);
  return {std::move(Name), std::move(Calls), Time(Before), Time(After),
          Ratio ? formatv("{0:F2}x", *Ratio).str() : "-"};
}

/// The shape that took the most time.
std::string shapeCell(const KernelTotal &Kernel) {
  if (Kernel.Shapes.empty())
    return "-";
  return formatv("{0}, {1}{2}", gridCell(*Kernel.Shapes[0]),
                 blockCell(*Kernel.Shapes[0]),
                 Kernel.Shapes.size() > 1 ? " and others" : "");
}

Table tableOf(const TimeChange &Change, const SourceLines &Lines) {
  Table Result{{{"Kernel", false},
                {"Calls"},
                {"Before"},
                {"After"},
                {"Speed-up"},
                {"Grid, block before"},
                {"Grid, block after"}}};
  if (!Lines.empty())
    Result.Columns.push_back({"Launch", false});
  for (const auto &[Was, Is] :
       ArrayRef(Change.Kernels).take_front(MostKernelsShown))
    append_values(
        Result.Rows.emplace_back(timeCells(
            kernelCell(Was.Name),
            utostr(Was.Calls) +
                (Was.Calls == Is.Calls ? "" : " -> " + utostr(Is.Calls)),
            Was.Seconds, Is.Seconds)),
        shapeCell(Was), shapeCell(Is),
        Is.Shapes.empty() ? "" : sourceCell(*Is.Shapes[0], Lines));
  if (Change.Kernels.size() > MostKernelsShown) {
    double Before = 0, After = 0;
    for (const auto &[Was, Is] : drop_begin(Change.Kernels, MostKernelsShown)) {
      Before += Was.Seconds;
      After += Is.Seconds;
    }
    Result.Rows.push_back(timeCells(
        counted(Change.Kernels.size() - MostKernelsShown, "other kernel"), "",
        Before, After));
  }
  if (!Change.Kernels.empty())
    Result.Rows.push_back(timeCells("Total", "", Change.Before, Change.After));
  for (std::vector<std::string> &Row : Result.Rows)
    Row.resize(Result.Columns.size());
  return Result;
}

json::Object changeFields(double Before, double After) {
  return json::Object{{"seconds_before", Before},
                      {"seconds_after", After},
                      {"speedup", speedUp(Before, After)}};
}

json::Object fieldsOf(const TimeChange &Change) {
  json::Array Kernels;
  for (const auto &[Was, Is] : Change.Kernels) {
    json::Object Row = changeFields(Was.Seconds, Is.Seconds);
    Row["name"] = validUTF8(Was.Name);
    Row["calls_before"] = Was.Calls;
    Row["calls_after"] = Is.Calls;
    Kernels.push_back(std::move(Row));
  }
  json::Object Fields = changeFields(Change.Before, Change.After);
  Fields["scaled"] = Change.IsScaled;
  Fields["kernels"] = std::move(Kernels);
  return Fields;
}

} // namespace

Answer describeComparison(const Recording &Before, const Recording &After,
                          const SourceLines &Lines) {
  const TimeChange Times = compareTimes(Before, After);
  const CopiesChange Results = compareCopies(Before, After);

  std::vector<std::string> Notes = describeCopies(Results, Before, After);
  if (Times.IsScaled)
    Notes.push_back("A run was cut short, so the times after are scaled to the "
                    "calls before, and the total is of the kernels in both.");
  else if (any_of(Times.Kernels, [](const KernelChange &Each) {
             return Each.Before.Calls != Each.After.Calls;
           }))
    Notes.push_back("The runs did not make the same calls, so their times may "
                    "be of different work.");
  if (Before.Shapes.empty() || After.Shapes.empty())
    Notes.push_back(formatv("No kernel was measured in the {0} run.",
                            After.Shapes.empty() ? "later" : "earlier"));
  else if (titleOf(Before) != titleOf(After))
    Notes.push_back("The earlier run was of " + titleOf(Before) + ".");
  append_range(Notes, mishapsOf(Before, "The earlier run"));
  append_range(Notes, mishapsOf(After, "The later run"));

  json::Object Comparison = fieldsOf(Times);
  Comparison["copies"] = nameOf(Results.Is);
  Comparison["copies_same"] = Results.Same;
  Answer Result{{titleOf(After), tableOf(Times, Lines), std::move(Notes)},
                describeRun(After, Lines).Fields};
  Result.Fields["comparison"] = std::move(Comparison);
  return Result;
}

} // namespace launchfix
