// Conditions 4 and 9: the old shape ran the items that a new one will. What the
// host does not make evident is left for the helper to test.

#include "Legality/Conditions.h"
#include "Legality/Envelope.h"
#include "Legality/Guards.h"
#include "Legality/IndexParts.h"
#include "Symbolic/PrintTrace.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

void assumeSingleAxes(Proof &Result) {
  using B = Builtin;
  Instance &Launch = Result.Launch;
  if (Launch.IsBelieved)
    return;
  auto Assume = [&](Sym &Size) {
    if (Size.resolved() != 1)
      Result.require(Predicate::SameItems);
    Size = 1;
  };
  for (unsigned D : Dimensions) {
    Sym &Blocks = Launch.Grid[D], &Threads = Launch.Block[D];
    if (known(Threads).value_or(1) != 1 ||
        (!known(Threads) &&
         Launch.Device->reads({B::ThreadIdx, B::BlockDim}, D)))
      continue;
    bool IsNumbered = Launch.Device->reads({B::BlockIdx, B::GridDim}, D);
    if (known(Blocks) ? known(Blocks) == 1 : !IsNumbered)
      Assume(Blocks);
    if (Blocks == 1 || !Launch.Device->reads({B::ThreadIdx, B::BlockDim}, D))
      Assume(Threads);
  }
}

/// As a sum, a product or a quotient of unsigned numbers is.
static bool isNatural(const Trace &Device, Sym Value) {
  Facts Known;
  Value.resolved().forEachAtom([&](Atom A) {
    if (Device.Unsigned.count(A))
      Known.assumeAtLeast(A, 0);
  });
  return Known.provesAtLeast(Value, 0);
}

static void requireAtLeast(Proof &Result, Sym Value, int Least,
                           const Refusal &Otherwise) {
  Sym Bound = Result.Launch.bind(Value);
  if (!enforces(Condition::NothingWraps) ||
      (Least == 0 && isNatural(*Result.Launch.Device, Value)) ||
      Result.Launch.facts().provesAtLeast(Bound, Least))
    return;
  if (known(Bound).value_or(Least) < Least)
    Result.Flaw = Otherwise;
  Result.require(Predicate::AtLeast, {Value, Least});
}

/// A test that can never pass would be no fix.
static Objection findShortfall(const Instance &Launch, const ItemAxis &Along) {
  const Instance Likely = Launch.believed();
  const Range &Items = *Along.Items;
  const unsigned D = Along.Dimension;
  Facts Known = Likely.facts();
  Known.assumeAtLeast(Likely.Grid[D], 1);
  Sym Missed = Likely.bind(Items.End - Items.at(Along.Total));
  if (known(Missed).value_or(0) <= 0 && !Known.provesAtLeast(Missed, 1))
    return std::nullopt;
  return Refusal{
      llvm::formatv("along {0}, this guard admits items below '{1}', and the "
                    "launch has no thread for some of them; "
                    "a shape that fits the guard would process more, so make "
                    "the grid and the guard agree",
                    "xyz"[D],
                    TracePrinter(*Launch.Kernel, *Launch.Device)
                        .text(Items.End.believed())),
      Along.Where};
}

/// Whether the launch has a block along an axis whenever that has items.
static bool runsItsItems(const Instance &Launch, const ItemAxis &Along) {
  Facts Known = Launch.facts();
  Known.assumeAtLeast(Launch.bind(Along.Items->End),
                      Launch.bind(Along.Items->First) + 1);
  return Known.provesAtLeast(Launch.Grid[Along.Dimension], 1);
}

/// With no items the old launch may have had no thread, and the new one has
/// one.
static bool isIdleWithoutItems(const Proof &Result, const ItemAxis &Along) {
  const Instance &Launch = Result.Launch;
  const unsigned D = Along.Dimension;
  if (Launch.facts().provesAtLeast(Launch.Grid[D], 1))
    return true;
  return !mayStartBelowZero(Result.Shape, Along) &&
         llvm::all_of(Launch.Device->Effects, [&](const Effect &E) {
           if (E.Is == Effect::Branch ||
               (E.Is == Effect::Repeat && Result.Shape.Loops.count(E.Loop)))
             return true;
           if (!Along.strides())
             return isWithin(Launch, Result.Shape, E, D, *Along.Items);
           return llvm::any_of(Result.Shape.Loops, [&](const auto &Entry) {
             return Entry.second.Dimension == D &&
                    Launch.Device->isWithin(E.Loop, Entry.first);
           });
         });
}

/// The helper counts every thread of the flattened dimensions, and the kernel
/// may leave out a size there.
static void checkFlattened(Proof &Result) {
  const Instance Written(*Result.Launch.Code, *Result.Launch.Source);
  const Sym Total = Result.Shape.along(0)->Total;
  for (unsigned D : {1U, 2U})
    for (Builtin Kind : {Builtin::GridDim, Builtin::BlockDim}) {
      Atom Size = geometry(Kind, D);
      if (Written.bind(Size).resolved() == 1)
        continue;
      if (!Total.mentions(Size) && D < Result.Shape.flattened())
        Result.require(Predicate::Equals, {Size, 1});
      // A size that is not evident may be 0, or more than the device takes.
      if (!Total.mentions(Size) || !Written.bind(Size).resolved().constant())
        Result.require(Predicate::SameItems);
    }
}

static void checkParts(Proof &Result) {
  const Instance &Launch = Result.Launch;
  for (const IndexPart &Part : findIndexParts(Launch, Result.Shape)) {
    if (Part.IsWithinBlock && Result.KeepsBlock)
      continue;
    const std::optional<Range> &Items =
        Result.Shape.along(Part.Dimension)->Items;
    if (!Items || !isUniform(Part.Scale)) {
      Result.Flaw = Part.mayWrap();
      return;
    }
    if (Part.Use->Ty.IsSigned)
      requireAtLeast(Result, Part.Scale, 0, Part.mayWrap());
    const auto [Value, Most] = Part.limit(Items->End - Items->First);
    if (known(Launch.bind(Value)).value_or(0) > Most)
      Result.Flaw = Part.mayWrap();
    else if (!Launch.facts().provesAtLeast(Most, Launch.bind(Value)))
      Result.require(Predicate::AtLeast, {Most, Value});
  }
  for (const UnsignedPart &Part : findUnsignedParts(Launch, Result.Shape)) {
    if (Part.IsWithinBlock && Result.KeepsBlock)
      continue;
    if (!Part.Sizes) {
      Result.Flaw = Part.mayBeNegative();
      return;
    }
    for (Sym Size : *Part.Sizes)
      requireAtLeast(Result, Size, 0, Part.mayBeNegative());
  }
}

void checkSameItems(Proof &Result) {
  const Instance &Launch = Result.Launch;
  if (Result.Shape.flattened() > 1 && enforces(Condition::SameIndices))
    checkFlattened(Result);
  // Where its queries fail, the helper takes a warp to fit.
  if (Launch.Kernel->MaxThreads > 0 && Launch.Kernel->MaxThreads < WarpSize)
    Result.require(Predicate::SameItems);
  for (const ItemAxis &Along : Result.Shape.axes()) {
    if (!Along.isResized() || !Along.Items)
      continue;
    const Range &Items = *Along.Items;
    for (Sym Divisor : Items.Divisors)
      requireAtLeast(
          Result, Divisor, 1,
          {"this guard divides by a number that is not positive", Along.Where});
    // A negative start is huge in an unsigned test, and ends the loop at once.
    if (Along.strides() && (Items.Comparison & AsUnsigned))
      requireAtLeast(Result, Items.First, 0,
                     {"the start of this loop may wrap; give its counter and "
                      "its end a signed type",
                      Along.Where});
    for (const auto &[Id, Stride] : Result.Shape.Loops)
      if (Stride.Dimension == Along.Dimension && Stride.UnsignedStart)
        requireAtLeast(Result, *Stride.UnsignedStart, 0,
                       {"the start of this loop may wrap; give its counter and "
                        "its end a signed type",
                        Along.Where});
    if (Along.On == ItemAxis::Block)
      requireAtLeast(Result, Items.Step, 1,
                     {"the step of this loop is not positive", Along.Where});
    if (Result.Flaw)
      return;
    if (enforces(Condition::NothingWraps))
      checkCounters(Result, Along);
    if (!enforces(Condition::SameIndices))
      continue;
    if (!Along.strides() && !Along.IsCovered) {
      Result.Flaw = findShortfall(Launch, Along);
      if (Result.Flaw)
        return;
    }

    // A count that has wrapped may have overflowed in the grid's arithmetic.
    bool MayBeHuge =
        Launch.bind(Items.End - Items.First).resolved().find([](Atom A) {
          return A->Is == Kind::Wrapped &&
                 Type::fromCode(A->Number).isUnsigned();
        });
    bool IsEvident = Along.strides() ? runsItsItems(Launch, Along)
                                     : Along.IsCovered && !MayBeHuge;
    if (!IsEvident || !isIdleWithoutItems(Result, Along))
      Result.require(Predicate::SameItems);
  }
  if (enforces(Condition::NothingWraps))
    checkParts(Result);
}

} // namespace launchfix
