// Judges a call to launchfix.cuh against its kernel, like any other shape.

#include "Legality/Conditions.h"
#include "Legality/Leaks.h"
#include "Legality/SizedLaunch.h"
#include "Symbolic/PrintTrace.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchfix {

using Extent = Contract::Extent;

Instance underContract(const Instance &Launch, const Contract &Terms) {
  Instance Any = Launch;
  for (unsigned D : Dimensions) {
    Extent Told = D < Terms.Extents.size() ? Terms.Extents[D] : Extent();
    Any.Grid[D] = Any.Block[D] = 1;
    if (Told.Is == Extent::Blocks)
      Any.Grid[D] = Told.Values.End;
    if (Told.Is == Extent::Items)
      std::tie(Any.Grid[D], Any.Block[D]) =
          std::pair(freshUnknown(), freshUnknown());
    if (Terms.Block)
      Any.Block[D] = part(*Terms.Block, D * int64_t(4), 4);
    if (Terms.Warps) {
      Any.Grid[D] = (*Terms.Warps)[D];
      Any.Block[D] = (*Terms.Warps)[3 + D];
    }
    if (Told.Is == Extent::Items && (!Terms.IsStrided || Told.IsCovered))
      Any.Conditions.push_back(
          negation(less(Told.Values.at(Any.total(D)), Told.Values.End)));
  }
  return Launch.IsBelieved ? Any.believed() : Any;
}

namespace {

class Checker {
public:
  Checker(const Instance &Launch, const Contract &Terms)
      : Launch(Launch), Terms(Terms), Any(underContract(Launch, Terms)),
        Shape(Terms.IsByBlock ? findBlockMapping(Any).value_or(Mapping(true))
                              : findMapping(Any)) {}

  std::optional<Breach> run() {
    Atom Named = atomOf(Terms.Kernel.current(), Kind::Global);
    if (!Named)
      return doubt(
          "the kernel that the helper is asked about is chosen at run time");
    if (Named->Text != Launch.site().Callee)
      return breach("the helper is asked about another kernel than the one "
                    "that is launched");
    if (Launch.Device->Obstacle)
      return Breach{*Launch.Device->Obstacle, false};
    if (Objection Flaw = checkKernel())
      return Breach{{"the helper may choose any " +
                         std::string(Terms.Warps   ? "block"
                                     : Terms.Block ? "grid"
                                                   : "shape") +
                         ", but " + Flaw->Message,
                     Flaw->Where}};
    for (unsigned D : Dimensions)
      if (std::optional<Breach> Found =
              Terms.Warps ? std::nullopt : checkExtent(D))
        return Found;
    if (std::optional<Breach> Found = checkOption(
            Terms.Stream, Launch.Source->Values->Stream, "another stream"))
      return Found;
    return checkOption(Terms.Shared, Launch.Source->Values->Shared,
                       "another size of shared memory");
  }

private:
  Breach breach(const llvm::Twine &Why) const {
    return {{Why.str(), Launch.site().Chevrons}};
  }
  Breach doubt(const llvm::Twine &Why) const {
    return {breach(Why).Why, false};
  }

  /// To wrap the terms of a polynomial first makes no difference to its own
  /// wrapping, and the kernel and the host do so at different points.
  static Sym wrappedOnce(Sym Value, Type To) {
    Sym Bare = Value.rewrite([&](Atom A) -> std::optional<Sym> {
      bool IsImplied =
          A->Is == Kind::Wrapped && Type::fromCode(A->Number).Size >= To.Size;
      return IsImplied ? (*A)[0] : Sym(A);
    });
    return wrapped(Bare, To, /*Narrows=*/true);
  }

  Sym seen(Sym Value) const {
    if (Launch.IsBelieved)
      return Value.current();
    // One place at one moment holds one value, however that was followed.
    return Value.resolved().rewrite([&](Atom A) -> std::optional<Sym> {
      if (A->Is == Kind::Wrapped)
        return wrappedOnce(seen((*A)[0]), Type::fromCode(A->Number));
      if (A->Is != Kind::Likely)
        return std::nullopt;
      return apply("read", {seen((*A)[1]), (*A)[2]}, A->IsPointer);
    });
  }

  /// Two values that differ only in what was not followed may well be equal.
  Breach differ(Sym Difference, const llvm::Twine &Why) const {
    bool IsOpaque = Difference.current().find([&](Atom A) {
      const Origin *From = Launch.Source->Host->originOf(A);
      return A->Is == Kind::Apply ||
             (From && From->Is == Origin::Computed && From->Source &&
              From->Source->Is != Op::Declare);
    });
    return IsOpaque ? doubt("it is not known whether " + Why) : breach(Why);
  }

  Objection checkKernel() const {
    if (Terms.Warps)
      return proveSameWarps(Any).Flaw;
    if (Terms.IsByBlock && (!Terms.Block || !Shape.strides()))
      return Refusal{Terms.Block ? "no loop of the kernel steps by gridDim"
                                 : "by_block needs fixed_block",
                     Launch.site().Chevrons};
    // With one item in all, nothing is left to choose.
    if (Shape.axes().empty())
      return std::nullopt;
    Objection Flaw = checkWork(Any, Shape);
    if (Flaw && Terms.Block && !Terms.IsByBlock && Shape.strides()) {
      Proof Reduction{Any, Shape};
      checkReduction(Reduction);
      return Reduction.Flaw || Any.cooperates() ? Reduction.Flaw
                                                : checkPointers();
    }
    if (!Flaw && !Terms.IsByBlock)
      Flaw = checkNoPlainRace(Any, Shape);
    return Flaw ? Flaw : checkPointers();
  }

  /// A launch that tests some pointers for overlap has to test them all.
  Objection checkPointers() const {
    if (llvm::none_of(Terms.Conditions, isTest))
      return std::nullopt;
    Proof Serial{Any, Shape};
    for (const ItemAxis &Along : Shape.axes()) {
      if (Along.strides())
        Serial.Launch.Grid[Along.Dimension] = 1;
      if (Along.strides() && !Shape.keepsBlock())
        Serial.Launch.Block[Along.Dimension] = 1;
    }
    Serial.KeepsBlock = Shape.keepsBlock();
    checkIndependence(Serial);
    if (Serial.Flaw)
      return Serial.Flaw;
    for (const Predicate &Needed : Serial.Predicates)
      if (Objection Flaw = Needed.Is == Predicate::Apart ? checkApart(Needed)
                           : Needed.Is == Predicate::Separate
                               ? checkSeparate(Needed)
                               : std::nullopt)
        return Flaw;
    return std::nullopt;
  }

  static bool isTest(Sym Condition) {
    return Condition.atom() && Condition.atom()->applies("launchfix::apart");
  }

  bool isEnough(Sym Given, Sym Needed) const {
    return Any.facts().provesAtLeast(Given.believed(),
                                     seen(Any.bind(Needed)).believed());
  }

  Objection checkApart(const Predicate &Needed) const {
    for (Sym Other : llvm::drop_begin(Needed.Operands, 2)) {
      Sym A = seen(Any.bind(Needed.Operands[1])), B = seen(Any.bind(Other));
      auto Covers = [&](Sym Test) {
        Atom Given = seen(Test).atom();
        if (!isTest(Test) || Given->Operands.size() < 2)
          return false;
        auto Others = llvm::drop_begin(Given->Operands, 2);
        return isEnough((*Given)[0], Needed.Operands[0]) &&
               (((*Given)[1] == A && llvm::is_contained(Others, B)) ||
                ((*Given)[1] == B && llvm::is_contained(Others, A)));
      };
      if (llvm::none_of(Terms.Conditions, Covers)) {
        TracePrinter Print(*Launch.Kernel, *Launch.Device);
        return Refusal{"launchfix::apart does not test '" +
                           Print.text(Needed.Operands[1]) + "' against '" +
                           Print.text(Other) + "'",
                       Launch.site().Chevrons};
      }
    }
    return std::nullopt;
  }

  Objection checkSeparate(const Predicate &Needed) const {
    for (size_t At = 1; At < Needed.Operands.size(); At += 2) {
      const bool IsWritten =
          int64_t(At) < 2 * Needed.Operands[0].constantTerm();
      auto IsLink = [&](Atom Link) {
        auto Given = llvm::ArrayRef(Link->Operands).take_back(2);
        return (Link->applies("launchfix::writes") ||
                (!IsWritten && Link->applies("launchfix::reads"))) &&
               Given[0] == seen(Any.bind(Needed.Operands[At])) &&
               isEnough(Given[1], Needed.Operands[At + 1]);
      };
      if (llvm::none_of(Terms.Conditions, [&](Sym Test) {
            return isTest(Test) && seen(Test).find(IsLink);
          }))
        return Refusal{"the launch does not test all that is " +
                           std::string(IsWritten ? "written" : "read") +
                           " of '" +
                           TracePrinter(*Launch.Kernel, *Launch.Device)
                               .text(Needed.Operands[At]) +
                           "' for overlap",
                       Launch.site().Chevrons};
    }
    return std::nullopt;
  }

  /// Whether the kernel has more items along an axis than the one thread that
  /// the call gives it.
  std::optional<Breach> checkOneThread(unsigned D, const char *Given) const {
    Span Guard = Terms.IsByBlock ? Span() : findUnsizedGuard(Any, D);
    if (!Guard)
      return std::nullopt;
    return Breach{{llvm::formatv("the kernel has items along {0}, and the "
                                 "helper is given {1} for it",
                                 "xyz"[D], Given),
                   Guard}};
  }

  std::optional<Breach> checkExtent(unsigned D) const {
    if (D >= Terms.Extents.size())
      return checkOneThread(D, "no extent");
    if (Terms.Extents[D].Is == Extent::One)
      return checkOneThread(D, "an extent of 1");
    const ItemAxis *Along = Shape.along(D);
    const Range &Told = Terms.Extents[D].Values;
    if (Terms.Extents[D].Is != Extent::Items || !Along)
      return std::nullopt;
    if (!Along->isResized())
      return breach(llvm::Twine("the helper chooses the blocks along ") +
                    llvm::Twine("xyz"[D]) +
                    ", and the kernel depends on their number");
    if (!Along->Items)
      return std::nullopt;
    if (!Along->strides() && Terms.IsStrided && !Terms.Extents[D].IsCovered)
      return Breach{
          {llvm::formatv("the helper makes a grid for a stride loop, and the "
                         "kernel handles one item a thread along {0}",
                         "xyz"[D]),
           Along->Where}};

    // A stride loop is right under any grid, whatever its count wraps to.
    auto Seen = [&](Sym Value) {
      return seen(Along->strides() ? withoutWrapping(Value) : Value);
    };
    const Range &Items = *Along->Items;
    auto SpareFor = [&](Sym End, std::optional<Sym> Count = std::nullopt) {
      return Seen(Count.value_or(Told.End) - Told.First) *
                 Seen(Any.bind(Items.Step)) -
             Seen(Any.bind(End - Items.First)) * Seen(Told.Step);
    };
    Sym Spare = SpareFor(Items.End);
    if (Spare == 0 || (Items.isPlain() && isSameCount(Told, Items)) ||
        SpareFor(Items.End, unabridged(Told.End)) == 0 ||
        (Terms.HasOldShape && Items.isPlain() &&
         SpareFor(beforeMadeUnsigned(Items.End)) == 0) ||
        (Terms.HasOldShape && withoutSigns(Spare, Items.Comparison) == 0) ||
        (Launch.IsBelieved && Any.facts().provesAtLeast(Spare, 0)))
      return std::nullopt;
    return differ(Spare,
                  llvm::formatv("the helper is given another number of items "
                                "along {0} than the kernel's bound, '{1}'",
                                "xyz"[D],
                                TracePrinter(*Launch.Kernel, *Launch.Device)
                                    .text(Items.End.believed())));
  }

  /// Whether the launch tests that it is, or the two differ only in a wrap that
  /// the kernel's own arithmetic makes too, or in a cast to the bound's type.
  bool isSameCount(const Range &Told, const Range &Items) const {
    const Sym Given = seen(Told.End), Bound = seen(Any.bind(Items.End));
    const Type Unsigned = Type::integer(4, false);
    auto Equates = [&](Sym Test) {
      Atom Sides = atomOf(seen(Test), Kind::Equal);
      // A test that fails in this build leaves it the old shape.
      if (seen(Test) == 0)
        return true;
      return Sides &&
             std::set{(*Sides)[0], (*Sides)[1]} == std::set{Given, Bound};
    };
    Atom Passed = atomOf(Items.End.resolved(), Kind::Parameter);
    const bool IsCastBack =
        Passed &&
        Given ==
            wrappedOnce(Bound, Launch.Kernel->Variables[Passed->Number].Ty);
    return Told.isPlain() &&
           (llvm::any_of(Terms.Conditions, Equates) || IsCastBack ||
            (Items.Comparison == AsUnsigned &&
             Given == wrappedOnce(Bound, Unsigned)));
  }

  /// The host's trace has unknowns for the `<` and the `?:` of large values.
  Sym unabridged(Sym Count) const {
    return Count.rewrite([&](Atom A) -> std::optional<Sym> {
      const Origin *From = Launch.Source->Host->originOf(A);
      if (From && From->Is == Origin::Computed && From->Source &&
          From->Inputs.size() == 1 &&
          llvm::is_contained({Op::Choose, Op::Less, Op::Library},
                             From->Source->Is) &&
          (From->Source->Is != Op::Library ||
           atomOf(From->Inputs[0], Kind::Select)))
        return unabridged(From->Inputs[0]);
      return std::nullopt;
    });
  }

  /// Without the conversions to a signed type that keep all the bits that the
  /// guard compares. Where one changes a number, the old shape stays.
  static Sym withoutSigns(Sym Value, int64_t Comparison) {
    return Value.rewrite([&](Atom A) -> std::optional<Sym> {
      if (A->Is != Kind::Wrapped)
        return std::nullopt;
      const Type To = Type::fromCode(A->Number);
      if (To.IsSigned && (To.Size > 4 || !(Comparison & As64Bits)))
        return withoutSigns((*A)[0], Comparison);
      return std::nullopt;
    });
  }

  static Sym withoutWrapping(Sym Value) {
    return Value.resolved().rewrite([](Atom A) -> std::optional<Sym> {
      return A->Is == Kind::Wrapped ? withoutWrapping((*A)[0]) : A;
    });
  }

  /// These bear on speed alone, so one that is in doubt is let pass.
  std::optional<Breach> checkOption(std::optional<Sym> Told, Sym Actual,
                                    const char *What) const {
    if (!Told || Told->current() == Actual.current())
      return std::nullopt;
    Breach Found =
        differ(*Told - Actual, llvm::Twine("the helper is told of ") + What +
                                   " than the launch has");
    return Found.IsEstablished ? std::optional(Found) : std::nullopt;
  }

  const Instance &Launch;
  const Contract &Terms;
  const Instance Any;
  const Mapping Shape;
};

} // namespace

std::optional<Breach> checkContract(const Instance &Launch,
                                    const Contract &Terms) {
  return Checker(Launch, Terms).run();
}

Span findUnsizedGuard(const Instance &Launch, unsigned D) {
  Instance Spread = Launch.believed();
  Spread.Grid[D] = Spread.Block[D] = freshUnknown();
  const Mapping Whole = findMapping(Spread);
  const ItemAxis *Along = Whole.along(D);
  if (!Along || !Along->isGuarded() ||
      Spread.bind(Along->Items->count()).resolved().constant().value_or(2) <= 1)
    return {};
  return Along->Where;
}

} // namespace launchfix
