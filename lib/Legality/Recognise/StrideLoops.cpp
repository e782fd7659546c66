// for (i = index; i < n; i += blockDim.x * gridDim.x)
// for (base = 0; base < n; base += blockDim.x * gridDim.x)
// for (row = blockIdx.x; row < rows; row += gridDim.x)

#include "Legality/Envelope.h"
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

static bool isOfThread(Atom A) {
  return A->Is == Kind::Geometry &&
         Geometry::fromCode(A->Number).Variable == Builtin::ThreadIdx;
}

/// Whether Value is the same in all blocks of any grid.
static bool isOfBlock(Sym Value) {
  return isUniform(Value.rewrite([](Atom A) -> std::optional<Sym> {
    bool IsSize = A->Is == Kind::Geometry &&
                  Geometry::fromCode(A->Number).Variable == Builtin::BlockDim;
    return IsSize || isOfThread(A) ? std::optional<Sym>(1) : std::nullopt;
  }));
}

/// Where a block's first thread starts, if the others start within Step of it.
static std::optional<Sym> startOfBlock(const Instance &Launch, Sym Start,
                                       Sym Step) {
  Sym Lane;
  for (const Term &T : Start.terms())
    if (Sym(T).find(isOfThread))
      Lane = Lane + Sym(T);
  Facts Known = Launch.factsInBlock();
  if (!isOfBlock(Start) || !isOfBlock(Step) || Step.find(isOfThread) ||
      (Lane != 0 && (!Known.provesAtLeast(Launch.bind(Lane), 0) ||
                     !Known.provesAtLeast(Launch.bind(Step - Lane), 0))))
    return std::nullopt;
  return Start - Lane;
}

static std::optional<StrideLoop> strideOf(const Instance &Launch,
                                          const Mapping &Shape, const Loop &L,
                                          const LoopVariable &Counter,
                                          unsigned D) {
  auto Start = Shape.normal(Counter.Start).linearIn(globalIndex(D));
  if (!Counter.Ty.isInteger() || Counter.Ty.Size < 4 || !Start)
    return std::nullopt;
  auto [Step, Own] = *Start;
  // The helper leaves room in the type of the counter. An int made from a wider
  // one could wrap in a thread that has no item.
  const bool IsInRounds = Step == 0 && !Shape.keepsBlock() &&
                          Counter.Ty.Size == 4 &&
                          Own.resolved().constant() >= 0;
  if (IsInRounds)
    Step = 1;
  std::optional<Sym> First = Own;
  if (Shape.keepsBlock())
    First = startOfBlock(Launch, Own, Step);
  else if (!isUniform(Own))
    return std::nullopt;
  // Blocks may also step by a size that the launch gives.
  int64_t Size = Step.resolved().constant().value_or(Shape.keepsBlock());
  Sym Excess = Shape.normal(Counter.step()) - Step * Shape.along(D)->Total;
  if (!First || Size < (Shape.keepsBlock() ? 1 : -1) || Size == 0 ||
      Size > MaxStep || Excess.resolved() != 0)
    return std::nullopt;

  for (Sym Condition : conjuncts(Shape.normal(L.Condition))) {
    if (Size < 0) {
      std::optional<Range> Turns = countdown(Condition, Counter, *First);
      return Turns ? std::optional(StrideLoop{D, Counter.Head, *Turns})
                   : std::nullopt;
    }
    std::optional<Range> Bound = upperBound(Condition, Counter.Head);
    if (Bound && Bound->Step.resolved() == 1 && Bound->Divisors.empty() &&
        !(Bound->First + Bound->End).find(isOfThread) &&
        (!IsInRounds ||
         (Bound->First == 0 &&
          (Counter.Ty.IsSigned || (Bound->Comparison & AsUnsigned)))))
      return StrideLoop{
          D,
          Counter.Head,
          {*First + Bound->First, Bound->End, Step, Bound->Comparison},
          Counter.Ty.IsSigned ? std::nullopt : First,
          IsInRounds,
          Bound->First};
  }
  return std::nullopt;
}

/// The narrowest type that holds a loop's counter before that is known to be an
/// item. In rounds, the loop's own test does not tell.
static Type typeWhenTested(const Trace &Device, const StrideLoop &Stride,
                           Type Declared) {
  auto Tests = [&](Sym Condition) {
    return Condition.mentions(Stride.Counter);
  };
  Type Narrowest = Declared;
  for (const NarrowValue &Each : Device.NarrowValues)
    if (Each.Source->Ty.valueBits() < Narrowest.valueBits() &&
        Each.Value.mentions(Stride.Counter) &&
        llvm::count_if(Each.Path, Tests) <= int(Stride.IsInRounds))
      Narrowest = Each.Source->Ty;
  return Narrowest;
}

bool recogniseStrideLoops(const Instance &Launch, Mapping &Shape, unsigned D) {
  ItemAxis Along = *Shape.along(D);
  std::map<LoopId, StrideLoop> Found;
  for (auto [Id, L] : llvm::enumerate(Launch.Device->Loops))
    for (const LoopVariable &Counter : L.Variables) {
      std::optional<StrideLoop> Stride = strideOf(Launch, Shape, L, Counter, D);
      if (!Stride || Shape.Loops.count(Id) ||
          !Found.try_emplace(Id, *Stride).second)
        continue;
      if (!Along.IsLoop) {
        Along.Items = Stride->Items;
        Along.IsCovered = covers(Launch, Along, Stride->Items);
        Along.Where = L.Source->Where;
      }
      const Type Ty = typeWhenTested(*Launch.Device, *Stride, Counter.Ty);
      if (!Along.IsLoop || Ty.valueBits() < Along.Counter.valueBits())
        Along.Counter = Ty;
      Along.IsLoop = true;
    }
  const bool AreAlike = llvm::all_of(Found, [&](const auto &Entry) {
    return Entry.second.Items == *Along.Items;
  });
  Shape.set(Along);
  Shape.Loops.insert(Found.begin(), Found.end());
  if (std::optional<Range> Whole =
          AreAlike ? std::nullopt : findEnvelope(*Launch.Device, Shape, D)) {
    Along.Items = Whole;
    Along.IsCovered =
        covers(Launch, Along, *Whole) && !mayStartBelowZero(Shape, Along);
    Shape.set(Along);
    Shape.Loops.merge(Found);
  }
  return Along.IsLoop;
}

} // namespace launchfix
