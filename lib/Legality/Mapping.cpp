#include "Legality/Mapping.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace launchfix {

bool Range::operator==(const Range &Other) const {
  return (First - Other.First).resolved() == 0 &&
         (End - Other.End).resolved() == 0 &&
         (Step - Other.Step).resolved() == 0;
}

ItemAxis ItemAxis::asBatch() const {
  ItemAxis Kept = ofBlocks(Batch, Dimension);
  Kept.Where = Where;
  // A loop that is no longer ours to stretch is a loop like any other.
  if (!strides())
    std::tie(Kept.Items, Kept.IsCovered) = std::tie(Items, IsCovered);
  return Kept;
}

Mapping::Mapping(bool KeepsBlock) : KeepsBlock(KeepsBlock) {
  for (unsigned D : Dimensions)
    remove(D);
}

Mapping Mapping::ofWarps(unsigned Dimension) {
  Mapping Shape;
  Shape.ToIndex.clear();
  for (unsigned D : Dimensions)
    Shape.Axes.push_back(
        {ItemAxis::Fixed, D, threadPosition(D), threadTotal(D)});
  Shape.set(ItemAxis::global(Dimension));
  Shape.Regrouped = Dimension;
  // A row is whole warps, so from here on blockDim.x counts those.
  if (Dimension == 0) {
    const Atom Length = geometry(Builtin::BlockDim, 0);
    Sym &Thread = Shape.ToIndex[geometry(Builtin::ThreadIdx, 0)];
    Shape.ToIndex[Length] = Length * Sym(WarpSize);
    Thread = Thread.substitute(Shape.ToIndex);
  }
  return Shape;
}

const ItemAxis *Mapping::along(unsigned Dimension) const {
  for (const ItemAxis &Axis : Axes)
    if (Axis.Dimension == Dimension)
      return &Axis;
  return nullptr;
}

void Mapping::remove(unsigned D) {
  llvm::erase_if(Axes, [&](const ItemAxis &A) { return A.Dimension == D; });
  for (auto It = Loops.begin(); It != Loops.end();)
    It = It->second.Dimension == D ? Loops.erase(It) : std::next(It);
  ToIndex[geometry(Builtin::BlockIdx, D)] = 0;
  ToIndex[geometry(Builtin::GridDim, D)] = 1;
  if (KeepsBlock)
    return;
  ToIndex[geometry(Builtin::ThreadIdx, D)] = 0;
  ToIndex[geometry(Builtin::BlockDim, D)] = 1;
}

void Mapping::set(const ItemAxis &Axis) {
  const unsigned D = Axis.Dimension;
  remove(D);
  Axes.insert(llvm::partition_point(
                  Axes, [&](const ItemAxis &A) { return A.Dimension < D; }),
              Axis);
  Atom Block = geometry(Builtin::BlockIdx, D);
  ToIndex.erase(Block);
  ToIndex.erase(geometry(Builtin::GridDim, D));
  if (Axis.On == ItemAxis::Block)
    ToIndex[Block] = globalIndex(D);
  if (Axis.On != ItemAxis::Global)
    return;
  // A flattened position leaves the other dimensions as they are.
  Axis.Total.forEachAtom([&](Atom Size) {
    auto [Variable, Within] = Geometry::fromCode(Size->Number);
    ToIndex.erase(Size);
    ToIndex.erase(geometry(Variable == Builtin::GridDim ? Builtin::BlockIdx
                                                        : Builtin::ThreadIdx,
                           Within));
  });
  // Solves `index = position` for threadIdx.
  Atom Thread = geometry(Builtin::ThreadIdx, D);
  ToIndex[Thread] = Sym(globalIndex(D)) - (Axis.Position - Thread);
  assert(!ToIndex[Thread].mentions(Thread) && "threadIdx counts once");
}

/// In rows of 128, `(blockIdx.x * blockDim.x + threadIdx.x) / 32` is
/// `4 * blockIdx.x + threadIdx.x / 32`. The helper keeps such a sum in an int.
static std::optional<Sym> splitQuotient(Atom A, int64_t Row) {
  if (A->Is != Kind::Divide)
    return std::nullopt;
  const Atom Length = geometry(Builtin::BlockDim, 0);
  const int64_t Width = (*A)[1].resolved().constant().value_or(0);
  Sym Whole, Rest;
  for (const Term &T : (*A)[0].resolved().substitute({{Length, Row}}).terms()) {
    if (Width < 1 || T.Coefficient < 0 || T.Coefficient > Row ||
        T.Factors.size() > 1 || Sym(T).find([](Atom Factor) {
          return Factor->Is != Kind::Geometry && Factor->Is != Kind::Index;
        }))
      return std::nullopt;
    if (T.Coefficient % Width == 0)
      Whole = Whole + Sym(Term{T.Coefficient / Width, T.Factors});
    else
      Rest = Rest + Sym(T);
  }
  return Whole == 0 ? std::nullopt : std::optional(Whole + divide(Rest, Width));
}

/// Thread is the index less some whole warps, so both have the same lane.
static std::optional<Sym> splitLane(Atom A, Sym Thread) {
  const Sym Index = globalIndex(0);
  const int64_t Width =
      A->Is == Kind::Divide ? (*A)[1].constant().value_or(0) : 0;
  if (Width > 0 && WarpSize % Width == 0) {
    if ((*A)[0] == Thread)
      return divide(Index, Width) + *(Thread - Index).dividedBy(Width);
    if ((*A)[0] == geometry(Builtin::BlockDim, 0) * Sym(WarpSize))
      return (*A)[0].dividedBy(Width);
  }
  if (A->applies("&"))
    for (unsigned Side : {0, 1})
      if (const Sym Mask = (*A)[1 - Side];
          (*A)[Side] == Thread &&
          uint64_t(Mask.constant().value_or(-1)) < WarpSize)
        return apply("&", {Index, Mask});
  return std::nullopt;
}

/// Sum with one symbol for each product of the grid and the block along D.
static Sym foldTotal(Sym Sum, unsigned D) {
  Sym Folded;
  for (const Term &T : Sum.terms()) {
    Sym Rest(T), Totals = 1;
    while (std::optional<Sym> Less = Rest.dividedBy(threadTotal(D))) {
      Rest = *Less;
      Totals = Totals * apply("threads", Sym(int(D)));
    }
    Folded = Folded + Rest * Totals;
  }
  return Folded;
}

Sym Mapping::inWarps(Sym Value) const {
  const unsigned D = *Regrouped;
  const Sym Thread = ToIndex.at(geometry(Builtin::ThreadIdx, D));
  auto Simplify = [&](Atom A) -> std::optional<Sym> {
    if (!Sym(A).mentions(geometry(Builtin::BlockDim, D)) || A->Operands.empty())
      return A;
    if (std::optional<Sym> Lane = D == 0 ? splitLane(A, Thread) : std::nullopt)
      return Lane;
    return rebuild(A, llvm::map_to_vector(A->Operands, [&](Sym Operand) {
                     return inWarps(Operand);
                   }));
  };
  return foldTotal(Value.rewrite(Simplify), D);
}

/// In `t < n - base`, both sides subtract the start of the block from what does
/// not depend on it. Only an unsigned side may have wrapped.
static std::optional<Sym> cancelStart(Atom A) {
  if (A->Is != Kind::Less || (A->Number & AsUnsigned))
    return std::nullopt;
  for (const Term &T : (*A)[1].terms())
    for (unsigned D : Dimensions)
      if (const Sym Start = 0 - Sym(T);
          Start == threadPosition(D) - geometry(Builtin::ThreadIdx, D) &&
          llvm::any_of((*A)[0].terms(),
                       [&](const Term &Own) { return Sym(Own) == Sym(T); }))
        return less((*A)[0] + Start, (*A)[1] + Start, A->Number);
  return std::nullopt;
}

Sym Mapping::normal(Sym Value) const {
  Value = Value.substitute(ToIndex);
  if (Regrouped)
    return inWarps(Value.resolved());
  if (!KeepsBlock && Value.find([](Atom A) { return A->Is == Kind::Geometry; }))
    Value = Value.rewrite(cancelStart);
  for (const auto &[Id, Stride] : Loops)
    if (Stride.IsInRounds)
      Value = Value.substitute(
          {{Stride.Counter,
            Sym(Stride.Counter) - globalIndex(Stride.Dimension)}});
  if (!KeptRow)
    return Value;
  return Value.rewrite([&](Atom A) { return splitQuotient(A, *KeptRow); });
}

unsigned Mapping::flattened() const {
  unsigned Count = 1;
  if (const ItemAxis *Row = along(0))
    Row->Total.forEachAtom([&](Atom Size) {
      Count = std::max(Count, Geometry::fromCode(Size->Number).Dimension + 1);
    });
  return Count;
}

bool Mapping::strides() const {
  return llvm::any_of(
      Axes, [](const ItemAxis &A) { return A.isResized() && A.strides(); });
}

bool Mapping::hasGuard() const {
  return llvm::any_of(
      Axes, [](const ItemAxis &A) { return A.isResized() && A.isGuarded(); });
}

bool Mapping::isResized() const {
  return llvm::any_of(Axes, std::mem_fn(&ItemAxis::isResized));
}

bool isUniform(Sym Value) {
  return !Value.find([](Atom A) {
    return A->Is == Kind::Geometry || A->Is == Kind::Index ||
           A->Is == Kind::Unknown;
  });
}

/// As in `0 < n - i` and `i < n - 1 - i`. The helper is told only the gap
/// between such sides, and any others may meet at the end of their type.
static bool meetsFromZero(const Inequality &Order, Atom Variable) {
  const auto Rising = Order.Smaller.resolved().linearIn(Variable),
             Falling = Order.Larger.resolved().linearIn(Variable);
  return Rising && Falling && Rising->first.constant() >= 0 &&
         Falling->first.constant().value_or(0) < 0 &&
         Rising->second.constant() >= -MaxStep &&
         Rising->second.constant() <= MaxStep;
}

std::optional<Range> upperBound(Sym Condition, Atom Variable) {
  std::optional<Inequality> Order = asInequality(Condition);
  if (!Order)
    return std::nullopt;
  if (Order->Larger.mentions(Variable)) {
    if (!meetsFromZero(*Order, Variable))
      return std::nullopt;
    *Order = {0, Order->Larger - Order->Smaller, Order->Comparison};
  }
  // `index / width < rows` is `index < rows * width`.
  std::vector<Sym> Divisors;
  for (Atom Ratio; (Ratio = atomOf(Order->Smaller, Kind::Divide)) &&
                   (*Ratio)[0].mentions(Variable) &&
                   !(*Ratio)[1].mentions(Variable);) {
    Divisors.push_back((*Ratio)[1]);
    Order->Larger = Order->Larger * (*Ratio)[1];
    Order->Smaller = (*Ratio)[0];
  }
  if (!Divisors.empty() &&
      (Order->Smaller != Variable || Order->Larger.mentions(Variable)))
    return std::nullopt;
  auto Left = Order->Smaller.linearIn(Variable);
  auto Right = Order->Larger.linearIn(Variable);
  if (!Left || !Right)
    return std::nullopt;
  Range Items{Left->second, Right->second, Left->first - Right->first,
              Order->Comparison, Divisors};
  int64_t Step = Items.Step.resolved().constant().value_or(0);
  if (Step < 1 || Step > MaxStep)
    return std::nullopt;
  return Items;
}

bool covers(const Instance &Launch, const ItemAxis &Along, const Range &Items) {
  // A proof may not take the grid to have a block: if it had none, the launch
  // failed, and a fix must not start its items.
  Facts Known = Launch.facts();
  Known.assumeAtLeast(Launch.bind(Items.End), Launch.bind(Items.First) + 1);
  if (Launch.IsBelieved)
    Known.assumeAtLeast(Launch.Grid[Along.Dimension], 1);
  return Known.provesAtLeast(Launch.bind(Items.at(Along.Total)),
                             Launch.bind(Items.End));
}

} // namespace launchfix
