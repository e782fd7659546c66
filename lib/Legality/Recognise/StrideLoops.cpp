// for (i = index; i < n; i += blockDim.x * gridDim.x)

#include "Legality/Recognise/Recognisers.h"

namespace launchfix {

/// A loop down to about zero, as the range of its iterations. A signed counter
/// then ends far from its limit, whatever the stride.
static std::optional<Range> countdown(Sym Condition,
                                      const LoopVariable &Counter, Sym First) {
  std::optional<Inequality> Order = asInequality(Condition);
  if (!Order || !Counter.Ty.IsSigned || (Order->Comparison & AsUnsigned))
    return std::nullopt;
  Sym Last = Order->Smaller + 1 - (Order->Larger - Counter.Head);
  if (uint64_t(Last.resolved().constant().value_or(-1)) > MaxStep)
    return std::nullopt;
  return Range{0, First - Last + 1, 1, Order->Comparison};
}

static std::optional<Range> strideOf(const Mapping &Shape, const Loop &L,
                                     const LoopVariable &Counter, unsigned D) {
  auto Start = Shape.normal(Counter.Start).linearIn(globalIndex(D));
  if (!Counter.Ty.isInteger() || Counter.Ty.Size < 4 || !Start)
    return std::nullopt;
  auto [Step, First] = *Start;
  int64_t Size = Step.resolved().constant().value_or(0);
  if (Size < -1 || Size == 0 || Size > MaxStep || !isUniform(First) ||
      (Shape.normal(Counter.step()) - Step * threadTotal(D)).resolved() != 0)
    return std::nullopt;
  for (Sym Condition : conjuncts(Shape.normal(L.Condition))) {
    if (Size < 0)
      return countdown(Condition, Counter, First);
    if (std::optional<Range> Bound = upperBound(Condition, Counter.Head))
      if (Bound->Step.resolved() == 1 && Bound->Divisors.empty())
        return Range{First + Bound->First, Bound->End, Step, Bound->Comparison};
  }
  return std::nullopt;
}

std::optional<ItemAxis> recogniseStrideLoops(const Instance &Launch,
                                             Mapping &Shape, unsigned D) {
  std::optional<ItemAxis> Axis;
  for (auto [Id, L] : llvm::enumerate(Launch.Device->Loops))
    for (const LoopVariable &Counter : L.Variables) {
      std::optional<Range> Items = strideOf(Shape, L, Counter, D);
      if (!Items ||
          !Shape.Loops.try_emplace(Id, StrideLoop{D, Counter.Head, *Items})
               .second)
        continue;
      if (!Axis)
        Axis = {ItemAxis::Global,
                D,
                threadPosition(D),
                threadTotal(D),
                Items,
                covers(Launch, D, *Items),
                Counter.Ty,
                L.Source->Where};
      if (Counter.Ty.valueBits() < Axis->Counter.valueBits())
        Axis->Counter = Counter.Ty;
    }
  return Axis;
}

} // namespace launchfix
