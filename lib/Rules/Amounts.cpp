#include "Rules/Amounts.h"
#include "Program/OpenCl/KernelFinder.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

bool looksLikeGuess(int64_t Blocks) {
  // Limits are round numbers. Others, such as 170 * 4, count multiprocessors.
  return Blocks <= MaxGuessedGrid ||
         (Blocks <= 16 * MaxGuessedGrid && Blocks % 100 != 0 &&
          !llvm::isPowerOf2_64(Blocks) && !llvm::isPowerOf2_64(Blocks + 1));
}

std::optional<int64_t> knownWork(const Instance &Launch, const Mapping &Shape) {
  // The bound of its guard may be a macro whose value was only guessed.
  if (Launch.openCl() && !Shape.strides() &&
      Launch.Code->openCl().likely(*Launch.Source).IsGuess)
    return known(Launch.blocks() * Launch.threadsPerBlock());
  Sym Items = Shape.keepsBlock() ? Launch.threadsPerBlock() : 1;
  for (const ItemAxis &Along : Shape.axes()) {
    const Sym Total = Launch.bind(Along.Total);
    Sym Count = Along.Items ? Launch.bind(Along.Items->count()) : Total;
    // A guard admits no more items than there are threads.
    if (Along.isGuarded() && known(Total) &&
        known(Count).value_or(INT64_MAX) > *known(Total))
      Count = Total;
    Items = Items * Count;
  }
  return known(Items);
}

std::optional<int64_t> missedItems(const Instance &Launch,
                                   const ItemAxis &Along) {
  return known(Launch.bind(Along.Items->count() - Along.Total));
}

std::optional<int64_t> capOf(Sym Value) {
  if (Atom Choice = atomOf(Value.current(), Kind::Select))
    for (Sym Cap : llvm::drop_begin(Choice->Operands))
      if (Cap.constant() && Facts().provesAtLeast(Cap, Choice))
        return Cap.constant();
  return std::nullopt;
}

bool provesNow(const Instance &Launch, Sym A, Sym B) {
  Facts Known;
  for (Sym Condition : Launch.Conditions)
    Known.assume(Condition.current());
  for (unsigned D : Dimensions) {
    Known.assumeAtLeast(Launch.Grid[D].current(), 1);
    Known.assumeAtLeast(Launch.Block[D].current(), 1);
  }
  return Known.provesAtLeast(A.current(), B.current());
}

Atom findDivision(Sym Value, llvm::function_ref<bool(Sym, Sym)> Test) {
  return Value.find([&](Atom A) {
    return (A->Is == Kind::Divide || A->Is == Kind::Quotient ||
            A->applies(FloatCeiling)) &&
           Test((*A)[0], (*A)[1]);
  });
}

bool mayCountBlocks(Sym Count) {
  return !known(Count) && findDivision(Count, [](Sym, Sym Divisor) {
    return known(Divisor).value_or(WarpSize) >= WarpSize;
  });
}

/// Whether Value is Whole divided, once or more, with nothing added between.
static bool isShareOf(Sym Value, Sym Whole) {
  const Atom Share = atomOf(Value, Kind::Divide);
  return Share && ((*Share)[0] == Whole || isShareOf((*Share)[0], Whole));
}

bool roundsDown(const Instance &Launch, const ItemAxis &Along) {
  const unsigned D = Along.Dimension;
  const Range &Items = *Along.Items;
  Sym End = Launch.bind(Items.End).current();
  // Code that computes the remainder has its own way of dealing with it.
  return !Launch.Source->Host->Dividends.count(End) &&
         findDivision(
             Launch.Grid[D],
             [&](Sym Dividend, Sym) { return Dividend.current() == End; }) &&
         (isShareOf(Launch.Grid[D].current(), End) ||
          missedItems(Launch, Along)) &&
         provesNow(Launch,
                   Launch.bind(
                       Items.at(Along.Total + geometry(Builtin::BlockDim, D))),
                   End);
}

/// Whether E is on an item of the thread's own run, as in
/// `for (j = 40 * index; j < n && j < 40 * index + 40; j++) x[j] = 0`.
static bool isInRun(const Trace &Device, const Mapping &Shape, const Effect &E,
                    unsigned D) {
  const ItemAxis *Along = Shape.along(D);
  if (E.Loop == NoLoop || !Along || !Along->Items ||
      Shape.normal(E.Address).mentions(globalIndex(D)))
    return false;
  auto StaysBelowEnd = [&](Atom Counter) {
    return llvm::any_of(conjuncts(E.Path), [&](Sym Condition) {
      const std::optional<Range> Bound = upperBound(Condition, Counter);
      return Bound && Facts().provesAtLeast(Along->Items->End, Bound->End);
    });
  };
  return llvm::any_of(
      Device.Loops[E.Loop].Variables, [&](const LoopVariable &V) {
        const auto Start = Shape.normal(V.Start).linearIn(globalIndex(D));
        return Start && Start->first != 0 && Start->first != 1 &&
               E.Address.mentions(V.Head) && StaysBelowEnd(V.Head);
      });
}

bool takesSeveralItems(const Instance &Launch, const Mapping &Shape,
                       unsigned D) {
  const Trace &Device = *Launch.Device;
  auto Mentions = [&](Sym Value, Builtin Variable) {
    return Device.findSource(
        Value, [&](Atom A) { return A == geometry(Variable, D); });
  };
  for (const Effect &E : Device.Effects) {
    if (!E.writes() || E.cooperates())
      continue;
    if (Mentions(E.Address, Builtin::GridDim) || isInRun(Device, Shape, E, D))
      return true;
    // As in `for (j = index; j < n; j += 4096)`.
    if (Device.findSource(E.Address, [&](Atom A) {
          const Origin *From = Device.originOf(A);
          return From && From->Is == Origin::LoopHead &&
                 Shape.normal(From->Inputs[0]) == globalIndex(D);
        }))
      return true;
  }
  return false;
}

std::optional<Sym> roundedCount(const Instance &Launch, unsigned D) {
  // `n + 255` is n rounded, and `n - 2 + 255` no count that can be told.
  auto IsCount = [&](Sym Value) {
    return llvm::is_contained(Launch.Arguments, Value) ||
           (Value != 0 && llvm::all_of(Value.terms(), [](const Term &T) {
              return T.Coefficient > 0 && !T.Factors.empty();
            }));
  };
  std::optional<Sym> Count;
  findDivision(Launch.Grid[D], [&](Sym Dividend, Sym Divisor) {
    if (Divisor.current() != Launch.Block[D].current())
      return false;
    for (Sym Each : {Dividend - Divisor + 1, Dividend - Divisor.current() + 1,
                     Dividend, Dividend + 1})
      if (!Count && IsCount(Each))
        Count = Each;
    return Count.has_value();
  });
  return Count;
}

} // namespace launchfix
