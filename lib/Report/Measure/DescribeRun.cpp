#include "Report/Measure/DescribeRun.h"
#include "Gpu/Calculator.h"
#include "Gpu/Target.h"
#include "Report/Measure/DescribeCopies.h"
#include "Report/Quantities.h"
#include "Source/Printable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstring>

using namespace llvm;

namespace launchfix {
namespace {

constexpr size_t MostShapesShown = 4, LongestName = 56;
constexpr double NotableShare = 0.05;

std::string spell(const Extent &Size) {
  ArrayRef<uint64_t> Sides = Size.Sides;
  while (Sides.size() > 1 && Sides.back() == 1)
    Sides = Sides.drop_back();
  return formatv("{0:$[x]}", make_range(Sides.begin(), Sides.end()));
}

std::string percentOr(std::optional<double> Fraction) {
  return Fraction ? percent(*Fraction) : "?";
}

class RunDescriber {
public:
  RunDescriber(const Recording &Run, const SourceLines &Lines)
      : Run(Run), Lines(Lines), Total(Run.seconds()) {}

  Table table() const {
    Table Result{{{"Kernel", false},
                  {"Calls"},
                  {"Time"},
                  {"Share"},
                  {"Grid"},
                  {"Block"},
                  {"Occupancy"},
                  {"Multiprocessors"}}};
    if (!Lines.empty())
      Result.Columns.push_back({"Launch", false});
    for (const KernelTotal &Kernel :
         ArrayRef(Kernels).take_front(MostKernelsShown))
      addRows(Kernel, Result);
    if (Kernels.size() > MostKernelsShown) {
      KernelTotal Rest{
          counted(Kernels.size() - MostKernelsShown, "other kernel")};
      for (const KernelTotal &Each : drop_begin(Kernels, MostKernelsShown)) {
        Rest.Calls += Each.Calls;
        Rest.Seconds += Each.Seconds;
      }
      Result.Rows.push_back(timeCells(Rest.Name, Rest.Calls, Rest.Seconds));
    }
    for (std::vector<std::string> &Row : Result.Rows)
      Row.resize(Result.Columns.size());
    return Result;
  }

  std::vector<std::string> notes() const {
    if (Kernels.empty())
      return {Run.Processes ? "No kernel was measured."
                            : "No kernel was measured: no process of the "
                              "command started CUDA."};
    std::vector<std::string> Notes{formatv(
        "{0} in {1} took {2} on the GPU.", counted(Kernels.size(), "kernel"),
        counted(calls(), "call"), duration(Total))};
    if (Run.Processes > 1)
      Notes.back() += formatv(" They ran in {0} processes.", Run.Processes);
    double Idle = 0;
    for (const RecordedShape &Shape : Run.Shapes)
      Idle += Shape.seconds() * (1 - reachOf(Shape).value_or(1));
    if (shareOf(Idle) >= NotableShare)
      Notes.push_back(formatv("Over that time, {0} of the multiprocessors had "
                              "no block to run.",
                              percent(shareOf(Idle))));
    append_range(Notes, describeCopies(Run));
    return Notes;
  }

  json::Object fields() const {
    json::Array Words, Rows;
    append_range(Words, map_range(Run.Command, validUTF8));
    for (const KernelTotal &Kernel : Kernels) {
      json::Array Shapes;
      for (const RecordedShape *Shape : Kernel.Shapes)
        Shapes.push_back(shapeFields(*Shape));
      Rows.push_back(json::Object{{"name", validUTF8(Kernel.Name)},
                                  {"calls", Kernel.Calls},
                                  {"seconds", Kernel.Seconds},
                                  {"share", shareOf(Kernel.Seconds)},
                                  {"shapes", std::move(Shapes)}});
    }
    return json::Object{
        {"command", std::move(Words)},
        {"ending", nameOf(Run.End)},
        {"status", Run.Status},
        {"processes", Run.Processes},
        {"unfinished", Run.Unfinished},
        {"untimed", Run.Untimed},
        {"gpus", Run.Gpus},
        {"seconds", Total},
        {"kernels", std::move(Rows)},
        {"copies", json::Object{{"count", Run.Back.count()},
                                {"bytes", Run.Back.Bytes},
                                {"unseen", Run.Back.Unseen},
                                {"repeats", Run.Back.Repeats}}}};
  }

private:
  double shareOf(double Seconds) const {
    return Total > 0 ? Seconds / Total : 0;
  }

  uint64_t calls() const {
    return sum_of(map_range(Kernels, std::mem_fn(&KernelTotal::Calls)));
  }

  std::optional<double> occupancyOf(const RecordedShape &Shape) const {
    if (!Shape.Gpu)
      return std::nullopt;
    const std::optional<Target> Gpu =
        expectedToOptional(parseTarget(Run.Gpus[*Shape.Gpu].Capability));
    if (!Gpu)
      return std::nullopt;
    const Demand Block{int64_t(Shape.Block.volume()), int64_t(Shape.Registers),
                       int64_t(Shape.StaticShared),
                       int64_t(Shape.DynamicShared)};
    return calculateOccupancy(*Gpu->Arch, Block).Fraction;
  }

  /// The share of the multiprocessors that there are blocks for.
  std::optional<double> reachOf(const RecordedShape &Shape) const {
    if (!Shape.Gpu)
      return std::nullopt;
    return std::min(1.0, double(Shape.Grid.volume()) /
                             Run.Gpus[*Shape.Gpu].Multiprocessors);
  }

  std::vector<std::string> timeCells(std::string Name, uint64_t Calls,
                                     double Seconds) const {
    return {std::move(Name), utostr(Calls), duration(Seconds),
            percent(shareOf(Seconds))};
  }

  /// A kernel with several shapes has a row of its own above theirs.
  void addRows(const KernelTotal &Kernel, Table &Out) const {
    std::string Name = kernelCell(Kernel.Name);
    if (Kernel.Shapes.size() > 1)
      Out.Rows.push_back(
          timeCells(std::exchange(Name, ""), Kernel.Calls, Kernel.Seconds));
    for (const RecordedShape *Shape :
         ArrayRef(Kernel.Shapes).take_front(MostShapesShown))
      append_values(Out.Rows.emplace_back(
                        timeCells(Name, Shape->Calls, Shape->seconds())),
                    gridCell(*Shape), blockCell(*Shape),
                    percentOr(occupancyOf(*Shape)), percentOr(reachOf(*Shape)),
                    sourceCell(*Shape, Lines));
    if (Kernel.Shapes.size() <= MostShapesShown)
      return;
    RecordedShape Rest;
    for (const RecordedShape *Shape :
         drop_begin(Kernel.Shapes, MostShapesShown)) {
      Rest.Calls += Shape->Calls;
      Rest.Nanoseconds += Shape->Nanoseconds;
    }
    Out.Rows.emplace_back(timeCells("", Rest.Calls, Rest.seconds()))
        .push_back("others");
  }

  json::Object shapeFields(const RecordedShape &Shape) const {
    json::Array Launches;
    if (auto Found = Lines.find(&Shape); Found != Lines.end())
      for (const auto &[File, Line] : Found->second)
        Launches.push_back(
            json::Object{{"file", validUTF8(File)}, {"line", Line}});
    return json::Object{{"gpu", Shape.Gpu},
                        {"grid", Shape.Grid},
                        {"block", Shape.Block},
                        {"fewest_blocks", Shape.FewestBlocks},
                        {"registers", Shape.Registers},
                        {"shared", Shape.StaticShared + Shape.DynamicShared},
                        {"calls", Shape.Calls},
                        {"seconds", Shape.seconds()},
                        {"occupancy", occupancyOf(Shape)},
                        {"multiprocessors_used", reachOf(Shape)},
                        {"launches", std::move(Launches)}};
  }

  const Recording &Run;
  const SourceLines &Lines;
  const double Total;
  const std::vector<KernelTotal> Kernels = totalByKernel(Run);
};

} // namespace

std::string kernelCell(StringRef Name) {
  return Name.size() <= LongestName
             ? Name.str()
             : (Name.take_front(LongestName - 3) + "...").str();
}

std::string gridCell(const RecordedShape &Shape) {
  if (Shape.FewestBlocks == Shape.Grid.volume())
    return spell(Shape.Grid);
  return formatv("{0} to {1}", Shape.FewestBlocks, Shape.Grid.volume());
}

std::string blockCell(const RecordedShape &Shape) { return spell(Shape.Block); }

std::string sourceCell(const RecordedShape &Shape, const SourceLines &Lines) {
  auto Found = Lines.find(&Shape);
  if (Found == Lines.end() || Found->second.empty())
    return "";
  const std::vector<SourceLine> &Places = Found->second;
  return formatv(
      "{0}:{1}{2}", Places[0].File, Places[0].Line,
      Places.size() > 1 ? " or " + counted(Places.size() - 1, "other") : "");
}

std::string titleOf(const Recording &Run) {
  std::string Title = oneLine(join(Run.Command, " "));
  for (const RecordedGpu &Gpu : Run.Gpus)
    Title += formatv(" {0} {1} ({2} multiprocessors)",
                     &Gpu == Run.Gpus.data() ? "on" : "and", Gpu.Name,
                     Gpu.Multiprocessors);
  return printable(Title);
}

std::vector<std::string> mishapsOf(const Recording &Run, StringRef Subject) {
  std::vector<std::string> Notes;
  if (Run.End == Ending::Stopped)
    Notes.push_back(formatv("{0} was stopped by --seconds.", Subject));
  else if (Run.End == Ending::Signalled)
    Notes.push_back(formatv("{0} was ended by signal {1} ({2}), so its last "
                            "launches may be missing.",
                            Subject, Run.Status, strsignal(int(Run.Status))));
  else if (Run.Status)
    Notes.push_back(
        formatv("{0} exited with status {1}.", Subject, Run.Status));
  if (Run.End == Ending::Exited && Run.Unfinished)
    Notes.push_back(formatv(
        "{0} had {1} that crashed, ended abruptly or outlived it, so some "
        "launches or copies may be missing.",
        Subject, counted(Run.Unfinished, "process", "processes")));
  if (Run.Untimed)
    Notes.push_back(formatv("{0} made {1} whose end was not seen; the times "
                            "leave that out.",
                            Subject,
                            counted(Run.Untimed, "launch", "launches")));
  return Notes;
}

Answer describeRun(const Recording &Run, const SourceLines &Lines) {
  const RunDescriber Described(Run, Lines);
  Answer Result{{titleOf(Run), Described.table(), Described.notes()},
                Described.fields()};
  append_range(Result.Text.Notes, mishapsOf(Run, "The command"));
  return Result;
}

} // namespace launchfix
