// Condition 9 for what an axis tests. The helper leaves room for one block or
// one stride beyond the end that it is given, in the type of that end. Any
// other sum of 32 bits that grows with the shape needs a bound of its own.

#include "Legality/Counters.h"
#include "Legality/Conditions.h"
#include "Legality/Convergence.h"
#include "Legality/Overlap.h"
#include <cmath>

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

static double mostOf(const Instance &Launch, Atom A) {
  const Function &Kernel = *Launch.Kernel;
  if (std::optional<int64_t> Known = Sym(A).resolved().constant())
    return std::abs(double(*Known));
  int64_t Bits = 64;
  if (A->Is == Kind::Written) {
    const Formula &How = Launch.Device->Formulas[A->Number];
    const Atom Converted = How.Operands[0].Value.atom();
    if (How.Operator.empty() && Converted &&
        Sym(A).resolved() == Sym(Converted).resolved())
      return mostOf(Launch, Converted);
    Bits = How.Ty.valueBits();
  } else if (A->Is == Kind::Parameter && A->Number < Kernel.ParameterCount) {
    Bits = Kernel.Variables[A->Number].Ty.valueBits();
  } else if (A->Is == Kind::Wrapped || A->Is == Kind::Setting) {
    Bits = Type::fromCode(A->Number).valueBits();
  } else if (A->Is == Kind::Part) {
    Bits = (*A)[2].constantTerm() * 8;
  } else if (A->Is == Kind::Geometry) {
    Bits = 31;
  } else if (A->Is == Kind::Select && (*A)[1].atom() && (*A)[2].atom()) {
    return std::max(mostOf(Launch, (*A)[1].atom()),
                    mostOf(Launch, (*A)[2].atom()));
  }
  return std::exp2(double(Bits));
}

void requireToFit(Proof &Result, llvm::ArrayRef<Sym> Counts) {
  const Instance &Launch = Result.Launch;
  std::map<Sym, int64_t> Caps;
  for (Sym Count : Counts) {
    auto Fits = [&](double Cap) {
      double Sum = 0;
      for (const Term &T : Count.terms()) {
        double Product = std::abs(double(T.Coefficient));
        for (Atom Factor : T.Factors)
          Product *= std::min(mostOf(Launch, Factor), Cap);
        Sum += Product;
      }
      return Sum < double(INT64_MAX);
    };
    if (Fits(HUGE_VAL))
      continue;
    int64_t Cap = 1'000'000'000'000;
    while (Cap > 1 && !Fits(double(Cap)))
      Cap /= 10;
    for (const Term &T : Count.terms())
      for (Atom Factor : T.Factors)
        if (mostOf(Launch, Factor) > double(Cap) &&
            !Launch.facts().provesAtLeast(Cap, Launch.bind(Factor))) {
          int64_t &Least = Caps.try_emplace(Factor, Cap).first->second;
          Least = std::min(Least, Cap);
        }
  }
  for (auto [Factor, Cap] : Caps)
    Result.require(Predicate::AtLeast, {Cap, Factor});
}

void requireCountToFit(Proof &Result, int64_t Most) {
  const ItemAxis &Along = *Result.Shape.along(0);
  const Range &Items = *Along.Items;
  const Sym Length = Items.End - Items.First;
  // An int cannot pass more items, unless it goes down from its maximum to 0.
  const bool CountsInInt = Along.Counter.valueBits() < 32 &&
                           Items.First.resolved().constant() >= 0 &&
                           !(Length - 1).atom();
  if (Most > int(CountsInInt))
    requireAtLeast(Result, Roomy / Most, Length);
}

/// Whether a factor of Sum may be more than a long long holds.
static bool mayChangeSign(const Instance &Launch, Sym Sum) {
  return llvm::any_of(Sum.terms(), [&](const Term &T) {
    return llvm::any_of(T.Factors, [&](Atom A) {
      return mostOf(Launch, A) > double(INT64_MAX);
    });
  });
}

bool hasUnsureStart(const Instance &Launch, const ItemAxis &Along) {
  const Sym First = Along.Items->First;
  if (Along.strides() || First.resolved().constant())
    return false;
  // A sum is worked out as a long long, and the kernel's own value in its type.
  if (!First.atom())
    return mayChangeSign(Launch, First);
  const Atom Own = atomOf(First, Kind::Written);
  const Formula *How = Own ? &Launch.Device->Formulas[Own->Number] : nullptr;
  auto IsSigned = [&](Atom A) {
    return (A->Is == Kind::Parameter || A->Is == Kind::Part) &&
           !Launch.Device->Unsigned.count(A);
  };
  return How && !How->Operator.empty() && How->Ty.isUnsigned() &&
         llvm::any_of(First.resolved().terms(), [&](const Term &T) {
           return T.Coefficient < 0 || llvm::any_of(T.Factors, IsSigned);
         });
}

/// The kernel never works out the `rows * width` that `i / width < rows` leads
/// to, nor the `a + 1` by which `i <= a` is compared with another guard.
static void checkEnd(Proof &Result, const ItemAxis &Along) {
  const Range &Items = *Along.Items;
  std::vector<Sym> Counts;
  if (Atom Wider = atomOf(Items.End, Kind::Select))
    Counts = {(*Wider)[1], (*Wider)[2]};
  else if (!Items.Divisors.empty())
    Counts = {Items.End};
  llvm::erase_if(Counts, std::mem_fn(&Sym::atom));
  // A count that the old launch had threads for is small.
  if (!Along.IsCovered)
    requireToFit(Result, Counts);
  else if (llvm::any_of(Counts, [&](Sym Count) {
             return mayChangeSign(Result.Launch, Count);
           }))
    Result.require(Predicate::SameItems);
}

/// The end of a loop that does not run may wrap, or be cut short on its way to
/// the helper. The room after it then says nothing of another loop, but no
/// stride is above half an int.
static void checkOtherEnds(Proof &Result, const ItemAxis &Along) {
  const Instance &Launch = Result.Launch;
  std::vector<std::pair<Sym, const Effect *>> EndsAndTests;
  for (const Effect &E : Launch.Device->Effects)
    if (auto It = Result.Shape.Loops.find(E.Loop);
        E.Is == Effect::Repeat && It != Result.Shape.Loops.end() &&
        It->second.Dimension == Along.Dimension)
      EndsAndTests.emplace_back(It->second.Items.End, &E);
  auto RunsWith = [&](const Effect &Far, const Effect &Near) {
    return &Far < effectsWithWholePaths(*Launch.Device, Far.Loop).end() &&
           llvm::all_of(
               Far.Path,
               [&](Sym Condition) {
                 return llvm::is_contained(Near.Path, Condition);
               });
  };
  auto IsExact = [&](Sym End) {
    const Atom Given = atomOf(End.resolved(), Kind::Parameter);
    return End.resolved().constant() ||
           (Given && mostOf(Launch, Given) <=
                         std::exp2(double(Along.Counter.valueBits())));
  };
  for (const auto &[Far, FarTest] : EndsAndTests)
    for (const auto &[End, Test] : EndsAndTests)
      if (Test != FarTest && !IsExact(Far) && !RunsWith(*FarTest, *Test) &&
          (End - Along.Items->End).resolved() != 0)
        requireAtLeast(Result, Roomy / 2, End);
}

void checkCounters(Proof &Result, const ItemAxis &Along) {
  if (!Along.strides())
    checkEnd(Result, Along);
  else if (Along.Counter.Size == 4)
    checkOtherEnds(Result, Along);
  if (hasUnsureStart(Result.Launch, Along))
    Result.require(Predicate::SameItems);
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
