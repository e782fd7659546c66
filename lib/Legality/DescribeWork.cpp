// Finds each dimension's stride loops or guard.

#include "Legality/Work.h"

namespace launchfix {

/// A larger step could wrap an index in a launch of ordinary size.
static constexpr int64_t MaxStep = 1 << 16;

bool Range::operator==(const Range &Other) const {
  return (First - Other.First).resolved() == 0 &&
         (End - Other.End).resolved() == 0 &&
         (Step - Other.Step).resolved() == 0;
}

/// Whether Value is the same in every thread and under every shape.
static bool isUniform(Sym Value) {
  return !Value.find([](Atom A) {
    return A->Is == Kind::Geometry || A->Is == Kind::Index ||
           A->Is == Kind::Unknown;
  });
}

/// The range that Condition, as a bound on Variable from above, describes.
static std::optional<Range> upperBound(Sym Condition, Atom Variable) {
  std::optional<Inequality> Order = asInequality(Condition);
  if (!Order)
    return std::nullopt;
  if (Order->Larger.mentions(Variable))
    *Order = {0, Order->Larger - Order->Smaller, Order->Comparison};
  auto Left = Order->Smaller.linearIn(Variable);
  auto Right = Order->Larger.linearIn(Variable);
  if (!Left || !Right)
    return std::nullopt;
  Range Items{Left->second, Right->second, Left->first - Right->first,
              Order->Comparison};
  int64_t Step = Items.Step.resolved().constant().value_or(0);
  if (Step < 1 || Step > MaxStep)
    return std::nullopt;
  return Items;
}

static void setActive(Work &Shape, unsigned D) {
  for (Builtin B : {Builtin::BlockIdx, Builtin::BlockDim, Builtin::GridDim})
    Shape.ToIndex.erase(geometry(B, D));
  Atom Thread = geometry(Builtin::ThreadIdx, D);
  Shape.ToIndex[Thread] = Sym(globalIndex(D)) - (threadPosition(D) - Thread);
}

static void setOneThreadPerBlock(Work &Shape, unsigned D) {
  Shape.ToIndex[geometry(Builtin::ThreadIdx, D)] = 0;
  Shape.ToIndex[geometry(Builtin::BlockDim, D)] = 1;
}

static void setUnused(Work &Shape, unsigned D) {
  setOneThreadPerBlock(Shape, D);
  Shape.ToIndex[geometry(Builtin::BlockIdx, D)] = 0;
  Shape.ToIndex[geometry(Builtin::GridDim, D)] = 1;
}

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

static std::optional<Range> strideOf(const Work &Shape, const Loop &L,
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
      if (Bound->Step.resolved() == 1)
        return Range{First + Bound->First, Bound->End, Step, Bound->Comparison};
  }
  return std::nullopt;
}

static void findStrideLoops(const Trace &Device, Work &Shape, unsigned D) {
  Axis &Along = Shape.Axes[D];
  for (auto [Id, L] : llvm::enumerate(Device.Loops))
    for (const LoopVariable &Counter : L.Variables) {
      std::optional<Range> Items = strideOf(Shape, L, Counter, D);
      if (!Items ||
          !Shape.Loops.try_emplace(Id, StrideLoop{D, Counter.Head, *Items})
               .second)
        continue;
      if (Along.Is != Axis::Strided)
        Along = {Axis::Strided, *Items,     false,
                 false,         Counter.Ty, L.Source->Where};
      if (Counter.Ty.valueBits() < Along.Counter.valueBits())
        Along.Counter = Counter.Ty;
    }
}

std::vector<Range> guardsOf(const Work &Shape, const Effect &E, unsigned D) {
  std::vector<Range> Guards;
  for (Sym Condition : conjuncts(E.Path))
    if (auto Items = upperBound(Shape.normal(Condition), globalIndex(D)))
      if (isUniform(Items->First) && isUniform(Items->End))
        Guards.push_back(*Items);
  return Guards;
}

bool isGuarded(const Instance &Launch, const Work &Shape, const Effect &E,
               unsigned D, const Range &Items) {
  for (const Range &Guard : guardsOf(Shape, E, D))
    if (Guard == Items || ((Guard.Step - Items.Step).resolved() == 0 &&
                           Guard.Comparison == Items.Comparison &&
                           (Guard.First - Items.First).resolved() == 0 &&
                           Launch.hostFacts().provesAtLeast(
                               Launch.bind(Items.End), Launch.bind(Guard.End))))
      return true;
  return isInFirstThread(Shape, E, D);
}

bool isInFirstThread(const Work &Shape, const Effect &E, unsigned D) {
  return llvm::any_of(conjuncts(E.Path), [&](Sym Condition) {
    return Shape.normal(Condition).resolved() == equal(globalIndex(D), 0);
  });
}

static bool covers(const Instance &Launch, unsigned D, const Range &Items) {
  return Launch.facts().provesAtLeast(Launch.bind(Items.at(threadTotal(D))),
                                      Launch.bind(Items.End));
}

static void findGuard(const Instance &Launch, Work &Shape, unsigned D) {
  std::vector<const Effect *> Results;
  std::vector<Range> Candidates;
  for (const Effect &E : Launch.Device->Effects)
    if ((E.writes() || E.Is == Effect::Print) && !E.cooperates()) {
      Results.push_back(&E);
      for (const Range &Guard : guardsOf(Shape, E, D))
        if (!llvm::is_contained(Candidates, Guard))
          Candidates.push_back(Guard);
    }

  Axis &Along = Shape.Axes[D];
  Along.Is = Axis::Unguarded;
  for (const Range &Items : Candidates) {
    if (!llvm::all_of(Results, [&](const Effect *E) {
          return isGuarded(Launch, Shape, *E, D, Items);
        }))
      continue;
    bool IsCovered = covers(Launch, D, Items);
    if (Along.Is == Axis::Unguarded || (IsCovered && !Along.IsCovered))
      Along = {Axis::Guarded, Items, IsCovered};
  }
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is == Effect::Branch && !Along.Where &&
        Shape.normal(E.Operands[0]).mentions(globalIndex(D)))
      Along.Where = E.Where;
}

/// An axis of one-thread blocks that cannot change, such as a batch number in
/// blockIdx.y, need not stop the others from changing.
static void keepRigidAxes(const Instance &Launch, Work &Shape) {
  Leaks Found = findLeaks(Launch, Shape);
  std::vector<unsigned> Rigid;
  bool HasOther = false;
  for (unsigned D : Dimensions) {
    const Axis &Along = Shape.Axes[D];
    if (Along.Is == Axis::Unused)
      continue;
    bool IsFree =
        !Found.Geometry[D] && (Along.Is == Axis::Strided ||
                               (Along.IsCovered && !Shape.has(Axis::Strided)));
    if (!IsFree && Launch.Block[D].resolved() == 1)
      Rigid.push_back(D);
    else
      HasOther = true;
  }
  if (HasOther)
    for (unsigned D : Rigid) {
      Shape.Axes[D].IsKept = true;
      setOneThreadPerBlock(Shape, D);
    }
}

Work describeWork(const Instance &Launch) {
  Work Shape;
  auto IsSingle = [&](unsigned D) { return Launch.total(D).resolved() == 1; };
  for (unsigned D : Dimensions)
    (IsSingle(D) ? setUnused : setActive)(Shape, D);
  for (unsigned D : Dimensions) {
    setActive(Shape, D);
    findStrideLoops(*Launch.Device, Shape, D);
    Axis &Along = Shape.Axes[D];
    if (Along.Is == Axis::Strided) {
      Along.IsCovered = covers(Launch, D, Along.Items);
      continue;
    }
    findGuard(Launch, Shape, D);
    // One thread is one too few only if more items are known to be waiting.
    if (IsSingle(D) &&
        (Along.Is != Axis::Guarded ||
         known(Launch.bind(Along.Items.count())).value_or(0) <= WarpSize)) {
      Along = {};
      setUnused(Shape, D);
    }
  }
  keepRigidAxes(Launch, Shape);
  return Shape;
}

} // namespace launchfix
