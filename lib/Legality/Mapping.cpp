#include "Legality/Mapping.h"

namespace launchfix {

bool Range::operator==(const Range &Other) const {
  return (First - Other.First).resolved() == 0 &&
         (End - Other.End).resolved() == 0 &&
         (Step - Other.Step).resolved() == 0;
}

Mapping::Mapping() {
  for (unsigned D : Dimensions)
    remove(D);
}

const ItemAxis *Mapping::along(unsigned Dimension) const {
  for (const ItemAxis &Axis : Axes)
    if (Axis.Dimension == Dimension)
      return &Axis;
  return nullptr;
}

void Mapping::remove(unsigned D) {
  llvm::erase_if(Axes, [&](const ItemAxis &A) { return A.Dimension == D; });
  for (Builtin B : {Builtin::ThreadIdx, Builtin::BlockIdx})
    ToIndex[geometry(B, D)] = 0;
  for (Builtin B : {Builtin::BlockDim, Builtin::GridDim})
    ToIndex[geometry(B, D)] = 1;
}

void Mapping::set(const ItemAxis &Axis) {
  const unsigned D = Axis.Dimension;
  remove(D);
  Axes.insert(llvm::partition_point(
                  Axes, [&](const ItemAxis &A) { return A.Dimension < D; }),
              Axis);
  ToIndex.erase(geometry(Builtin::BlockIdx, D));
  ToIndex.erase(geometry(Builtin::GridDim, D));
  if (Axis.On == ItemAxis::Block)
    return;
  // Solves `index = position` for threadIdx.
  Atom Thread = geometry(Builtin::ThreadIdx, D);
  ToIndex.erase(geometry(Builtin::BlockDim, D));
  ToIndex[Thread] = Sym(globalIndex(D)) - (Axis.Position - Thread);
  assert(!ToIndex[Thread].mentions(Thread) && "threadIdx counts once");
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

std::optional<Range> upperBound(Sym Condition, Atom Variable) {
  std::optional<Inequality> Order = asInequality(Condition);
  if (!Order)
    return std::nullopt;
  if (Order->Larger.mentions(Variable))
    *Order = {0, Order->Larger - Order->Smaller, Order->Comparison};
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

bool covers(const Instance &Launch, unsigned D, const Range &Items) {
  // A proof may not take the grid to have a block: if it had none, the launch
  // failed, and a fix must not start its items.
  Facts Known = Launch.facts();
  Known.assumeAtLeast(Launch.bind(Items.End), Launch.bind(Items.First) + 1);
  if (Launch.IsBelieved)
    Known.assumeAtLeast(Launch.Grid[D], 1);
  return Known.provesAtLeast(Launch.bind(Items.at(threadTotal(D))),
                             Launch.bind(Items.End));
}

} // namespace launchfix
