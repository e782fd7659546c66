#include "Gpu/Measure/Compare.h"
#include "Gpu/KernelName.h"
#include "Probe/Protocol.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

using namespace llvm;

namespace launchfix {
namespace {

using Totals = std::map<std::string, KernelTotal>;

/// The kernels of a run.
struct Names {
  explicit Names(const Recording &Run) {
    for (const RecordedShape &Shape : Run.Shapes) {
      const KernelName &Name =
          BySymbol.try_emplace(Shape.Name, Shape.Name).first->second;
      Overloads[Name.readable()].insert(Name.full());
    }
  }

  StringMap<KernelName> BySymbol;
  /// Their signatures, by the names that they have without parameters.
  StringMap<std::set<std::string>> Overloads;
};

/// A fix may give a kernel one more parameter, so a kernel goes by its bare
/// name, unless it is one of several overloads and both runs have it.
Totals totalsOf(const Recording &Run, const Names &Own, const Names &Others) {
  Totals Kernels;
  for (const RecordedShape &Shape : Run.Shapes) {
    const KernelName &Name = Own.BySymbol.at(Shape.Name);
    const std::set<std::string> &Here = Own.Overloads.at(Name.readable()),
                                There =
                                    Others.Overloads.lookup(Name.readable());
    const std::string &Key =
        There.count(Name.full()) && Here.size() + There.size() > 2
            ? Name.full()
            : Name.readable();
    KernelTotal &Total = Kernels[Key];
    Total.Name = Key;
    Total.Calls += Shape.Calls;
    Total.Seconds += Shape.seconds();
    Total.Shapes.push_back(&Shape);
  }
  for (auto &[Name, Total] : Kernels)
    sort(Total.Shapes, [](const RecordedShape *A, const RecordedShape *B) {
      return std::tie(B->Nanoseconds, A) < std::tie(A->Nanoseconds, B);
    });
  return Kernels;
}

/// None if more copies may belong to it than the run got to make.
std::optional<Copies::Part> finishedPart(const Recording &Run, size_t Index) {
  const std::vector<Copies::Part> &Parts = Run.Back.Parts;
  const Copies::Part Part =
      Index < Parts.size() ? Parts[Index] : Copies::Part();
  if (Run.isWhole() ||
      (Run.Back.Threads == 1 && Part.Count == probe::copiesInPart(Index)))
    return Part;
  return std::nullopt;
}

/// The earlier program is the one to know about: if it repeated itself, then it
/// is a change that the later one does not.
CopiesChange::Verdict causeOfDifference(const Copies &Before,
                                        const Copies &After) {
  const std::optional<bool> Repeats =
      Before.Repeats.has_value() ? Before.Repeats : After.Repeats;
  if (!Repeats)
    return CopiesChange::Different;
  return *Repeats ? CopiesChange::Changed : CopiesChange::Unrepeatable;
}

} // namespace

std::vector<KernelTotal> totalByKernel(const Recording &Run) {
  const Names Known(Run);
  std::vector<KernelTotal> Kernels;
  for (auto &[Name, Total] : totalsOf(Run, Known, Known))
    Kernels.push_back(std::move(Total));
  sort(Kernels, [](const KernelTotal &A, const KernelTotal &B) {
    return std::tie(B.Seconds, A.Name) < std::tie(A.Seconds, B.Name);
  });
  return Kernels;
}

TimeChange compareTimes(const Recording &Before, const Recording &After) {
  const Names OldNames(Before), NewNames(After);
  Totals Old = totalsOf(Before, OldNames, NewNames),
         New = totalsOf(After, NewNames, OldNames);
  for (const auto &[Name, Total] : New)
    Old[Name].Name = Name;

  TimeChange Change;
  Change.IsScaled = !Before.isWhole() || !After.isWhole();
  for (const auto &[Name, Was] : Old) {
    KernelTotal Is = New[Name];
    Is.Name = Name;
    const bool IsInBoth = Was.Calls && Is.Calls;
    if (Change.IsScaled && IsInBoth)
      Is.Seconds *= double(Was.Calls) / Is.Calls;
    if (!Change.IsScaled || IsInBoth) {
      Change.Before += Was.Seconds;
      Change.After += Is.Seconds;
    }
    Change.Kernels.push_back({Was, std::move(Is)});
  }
  sort(Change.Kernels, [](const KernelChange &A, const KernelChange &B) {
    return std::tie(B.Before.Seconds, B.After.Seconds, A.Before.Name) <
           std::tie(A.Before.Seconds, A.After.Seconds, B.Before.Name);
  });
  return Change;
}

CopiesChange compareCopies(const Recording &Before, const Recording &After) {
  const Copies &Old = Before.Back, &New = After.Back;
  CopiesChange Change;
  // Each thread numbers its own copies, so a part of a run that was cut short
  // may lack those of a thread that had yet to start.
  const bool AreWhole = Before.isWhole() && After.isWhole();
  if (!AreWhole && (Old.Threads > 1 || New.Threads > 1))
    return Change;

  uint64_t Earlier = 0;
  for (size_t Index = 0; Index < std::max(Old.Parts.size(), New.Parts.size());
       Earlier += probe::copiesInPart(Index++)) {
    const auto Was = finishedPart(Before, Index),
               Is = finishedPart(After, Index);
    if (!Was || !Is)
      continue;
    if (Was->Count == Is->Count && Was->Digest == Is->Digest) {
      Change.Same += Is->Count;
    } else if (!Change.First) {
      Change.First = Earlier + 1;
      Change.Last = Earlier + std::min(probe::copiesInPart(Index),
                                       std::max(Was->Count, Is->Count));
    }
  }
  if (Change.First)
    Change.Is = causeOfDifference(Old, New);
  else if (Change.Same)
    Change.Is = AreWhole && Old.Unseen.empty() && New.Unseen.empty()
                    ? CopiesChange::Identical
                    : CopiesChange::Partial;
  return Change;
}

} // namespace launchfix
