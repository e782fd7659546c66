// Condition 9 for stride loops. The helper leaves room for one stride beyond
// the end that it is given, in the type of that end. Any other sum of 32 bits
// that grows with the shape needs a bound of its own.

#include "Legality/Conditions.h"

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

void checkCounters(Proof &Result, const ItemAxis &Along) {
  bool HasWideCounter = false;
  for (const auto &[Id, Stride] : Result.Shape.Loops)
    for (const LoopVariable &V : Result.Launch.Device->Loops[Id].Variables)
      if (Stride.Dimension == Along.Dimension && V.Head == Stride.Counter) {
        HasWideCounter |= V.Ty.Size > 4;
        if (V.Ty.Size == 4)
          checkOffset(Result, Stride);
      }
  if (HasWideCounter)
    checkStart(Result, Along);
}

} // namespace launchfix
