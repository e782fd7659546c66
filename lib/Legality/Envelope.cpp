#include "Legality/Envelope.h"

namespace launchfix {

/// More would make a count that is hard to read.
static constexpr size_t MaxEnds = 3;

/// Whether A >= B wherever End is positive.
static bool provesWithItems(Sym End, Sym A, Sym B) {
  Facts Known;
  Known.assumeAtLeast(End.resolved(), 1);
  return Known.provesAtLeast(A, B);
}

/// Without those that another always reaches.
static std::vector<Sym> furthestEnds(llvm::ArrayRef<Range> Ranges) {
  auto Reaches = [](Sym Far, Sym Near) {
    return provesWithItems(Near, Far, Near);
  };
  std::vector<Sym> Ends;
  for (const Range &Each : Ranges) {
    if (llvm::any_of(Ends, [&](Sym End) { return Reaches(End, Each.End); }))
      continue;
    llvm::erase_if(Ends, [&](Sym End) { return Reaches(Each.End, End); });
    Ends.push_back(Each.End);
  }
  return Ends;
}

/// Whether a loop starts neither below 0 nor where there is no room.
static bool startsWithin(Sym First, Sym End) {
  if (std::optional<int64_t> Known = First.resolved().constant())
    return *Known >= 0 && *Known <= MaxStep;
  return provesWithItems(End, First, 0) && provesWithItems(End, End, First);
}

/// Whether the counter goes one item at a time, in the type of all the others.
/// Were one narrower, the helper would be told a long range cut short.
static bool isPlain(const Loop &L, const StrideLoop &Stride,
                    const Mapping &Shape) {
  const ItemAxis &Along = *Shape.along(Stride.Dimension);
  return Along.On == ItemAxis::Global && !Stride.IsInRounds &&
         Stride.Offset == 0 &&
         llvm::any_of(L.Variables, [&](const LoopVariable &V) {
           return V.Head == Stride.Counter &&
                  V.Ty.code() == Along.Counter.code() &&
                  Shape.normal(V.step()).resolved() == Along.Total;
         });
}

std::optional<Range> findEnvelope(const Trace &Device, const Mapping &Shape,
                                  unsigned D) {
  std::vector<Range> Ranges;
  for (const auto &[Id, Stride] : Shape.Loops) {
    if (Stride.Dimension != D)
      continue;
    Ranges.push_back(Stride.Items);
    if (!isPlain(Device.Loops[Id], Stride, Shape) ||
        Stride.Items.Comparison != Ranges.front().Comparison)
      return std::nullopt;
  }
  const std::vector<Sym> Ends = furthestEnds(Ranges);
  if (Ends.size() > MaxEnds)
    return std::nullopt;

  Range Whole{0, Ends.front(), 1, Ranges.front().Comparison};
  for (Sym End : Ends) {
    // The kernel has worked out an atom, and a sum could wrap at the launch.
    if ((Ends.size() > 1 && !End.atom() && !End.constant()) ||
        !llvm::all_of(Ranges, [&](const Range &Each) {
          return startsWithin(Each.First, End);
        }))
      return std::nullopt;
    if (End != Ends.front())
      Whole.End =
          select(less(Whole.End, End, Whole.Comparison), End, Whole.End);
  }
  return Whole;
}

bool mayStartBelowZero(const Mapping &Shape, const ItemAxis &Along) {
  return llvm::any_of(llvm::make_second_range(Shape.Loops),
                      [&](const StrideLoop &Stride) {
                        return Stride.Dimension == Along.Dimension &&
                               !(Stride.Items == *Along.Items) &&
                               !Stride.Items.First.resolved().constant();
                      });
}

} // namespace launchfix
