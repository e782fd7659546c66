// Condition 9 for what an axis tests. The helper leaves room for one block or
// one stride beyond the end that it is given, in the type of that end. Any
// other sum of 32 bits that grows with the shape needs a bound of its own.

#include "Legality/Conditions.h"
#include "Legality/Overlap.h"

namespace launchfix {

/// A stride is less than the length of the range and one more block, for which
/// this leaves room in an int.
static constexpr int64_t Roomy = 2'000'000'000;
static_assert(Roomy + MaxThreads * MaxStep <= INT32_MAX);

static void requireAtLeast(Proof &Result, Sym Larger, Sym Smaller) {
  const Instance &Launch = Result.Launch;
  if (Launch.facts().provesAtLeast(Launch.bind(Larger), Launch.bind(Smaller)))
    return;
  // Like terms cancel only once it is forgotten how they were written.
  if (!Smaller.resolved().find([](Atom A) { return A->Is != Kind::Parameter; }))
    Smaller = Smaller.resolved();
  Result.require(Predicate::AtLeast, {Larger, Smaller});
}

/// With `i - lo < n`, the counter runs ahead of what the helper is told.
static void checkOffset(Proof &Result, const StrideLoop &Stride) {
  const Range &Items = Stride.Items;
  if (llvm::all_of(Stride.Offset.terms(),
                   [](const Term &T) { return T.Coefficient > 0; }))
    requireAtLeast(Result, Stride.Offset, 0);
  else
    requireAtLeast(Result, Roomy,
                   Items.End - Stride.Offset + Items.End - Items.First);
}

/// With `long i = lo + index`, the start is summed in fewer bits than the end.
static void checkStart(Proof &Result, const ItemAxis &Along) {
  const Range &Items = *Along.Items;
  const Atom Index = globalIndex(Along.Dimension);
  const Function &Kernel = *Result.Launch.Kernel;
  const Atom End = atomOf(Items.End.resolved(), Kind::Parameter);
  const bool EndsInInt = End && End->Number < Kernel.ParameterCount &&
                         Kernel.Variables[End->Number].Ty.valueBits() < 32;
  for (const NarrowValue &Each : Result.Launch.Device->NarrowValues) {
    const auto Line = Result.Shape.normal(Each.Value).linearIn(Index);
    if (!Line || Line->first == 0 || known(Line->first).value_or(1) < 0)
      continue;
    Sym Added;
    for (const Term &T : Line->second.terms())
      if (isUniform(Sym(T)))
        Added = Added + Sym(T);
    const int64_t Step = known(Line->first).value_or(0);
    if (Added.resolved().constant().value_or(INT64_MAX) <= Step ||
        (EndsInInt && (Added - Items.First).resolved() == 0))
      continue;
    // No stride is above the maximum of an int.
    requireAtLeast(Result, Roomy,
                   Each.Source->Ty.IsSigned ? Added + Items.End - Items.First
                                            : Added);
  }
}

/// With `base + (lo + i) < end`, a sum is widened on its way into the test. Own
/// has the starts of the sums that already have room.
static void checkWidened(Proof &Result, const ItemAxis &Along,
                         const std::set<Sym> &Own) {
  const Trace &Device = *Result.Launch.Device;
  const Range &Items = *Along.Items;
  const Atom Index = globalIndex(Along.Dimension);
  const Effect Anywhere{Effect::Check};
  const Access Item(Result.Launch, Result.Shape, Anywhere);
  std::map<Sym, bool> IsBehindTest;
  for (const NarrowValue &Each : Device.NarrowValues)
    IsBehindTest.try_emplace(Each.Value, true).first->second &=
        llvm::any_of(conjuncts(Each.Path), [&](Sym Condition) {
          return upperBound(Item.inItems(Condition), Index) == Items;
        });
  for (const IntegerUse &Use : Device.IntegerUses) {
    if (Use.Ty.Size != 4 || Use.User->Is != Op::Convert ||
        !Use.User->Ty.isInteger() || Use.User->Ty.Size <= 4 ||
        IsBehindTest[Use.Value])
      continue;
    const auto Line = Item.inItems(Use.Value).linearIn(Index);
    const int64_t Slope = Line ? Line->first.constant().value_or(0) : 0;
    if (Slope == 0 || std::abs(Slope) > known(Items.Step).value_or(0) ||
        !isUniform(Line->second) || (Slope > 0 && Own.count(Line->second)) ||
        std::abs(Line->second.constant().value_or(INT64_MAX)) <= MaxStep)
      continue;
    requireAtLeast(Result, Roomy,
                   Line->second * (Slope > 0 ? 1 : -1) +
                       (Items.End - Items.First) * (Along.strides() ? 2 : 1));
  }
}

void checkCounters(Proof &Result, const ItemAxis &Along) {
  bool HasWideCounter = false, HasWideTest = Along.Items->Comparison & As64Bits;
  std::set<Sym> Starts{Along.Items->First.resolved()};
  for (const auto &[Id, Stride] : Result.Shape.Loops)
    for (const LoopVariable &V : Result.Launch.Device->Loops[Id].Variables)
      if (Stride.Dimension == Along.Dimension && V.Head == Stride.Counter) {
        HasWideCounter |= V.Ty.Size > 4;
        HasWideTest |= Stride.IsInRounds;
        Starts.insert((Stride.Items.First - Stride.Offset).resolved());
        if (V.Ty.Size == 4)
          checkOffset(Result, Stride);
      }
  if (HasWideCounter)
    checkStart(Result, Along);
  if (HasWideTest)
    checkWidened(Result, Along, Starts);
}

} // namespace launchfix
