// Conditions 7 and 8. One thread runs its items in order; once they are on
// several threads, they run in any.

#include "IR/KnownFunctions.h"
#include "Legality/AccessPairs.h"
#include "Legality/ArrayTest.h"
#include "Legality/Conditions.h"
#include "Legality/Guards.h"
#include "Legality/Leaks.h"
#include "Legality/Overlap.h"
#include "Symbolic/ReadOnly.h"

namespace launchfix {
namespace {

class Checker {
public:
  explicit Checker(Proof &Result)
      : Result(Result), Launch(Result.Launch), Device(*Launch.Device),
        Shape(Result.Shape), Test(Launch, Shape),
        IsReduction(Result.KeepsBlock && !Shape.keepsBlock()) {
    HasManyBlocks = hasManyBlocks();
    for (const Effect &E : Device.Effects)
      if (E.accessesMemory() && !(Result.KeepsBlock && E.isInSharedArray()))
        Accesses.emplace_back(Launch, Shape, E);
  }

  Objection run() {
    if (Span Used = findLeaks(Launch, Shape).AtomicResult;
        Used && !IsReduction && enforces(Condition::OrderKept))
      return Refusal{"what an atomic returns depends on the order of the items",
                     Used};
    checkPrintOrder();

    if (Objection Flaw =
            checkPairs(Launch.believed(), *Launch.Source->Host, false))
      return Flaw;
    // Pointers that are parameters here may visibly overlap in a caller.
    for (auto [Values, Host] : Launch.Source->FromCallers) {
      Instance Called = Launch;
      llvm::copy(Values->Arguments, Called.Arguments.begin());
      if (Objection Flaw =
              checkPairs(Called.believed(), *Host, /*InCaller=*/true))
        return Flaw;
    }
    if (!MayOverlap)
      Test.require(Result);
    Result.OnlyMayOverlap = MayOverlap.has_value();
    return MayOverlap;
  }

private:
  Sym stridingBlocks() const {
    Sym Blocks = 1;
    for (const ItemAxis &Along : Shape.axes())
      if (Along.strides())
        for (unsigned D : Dimensions)
          if (Along.Total.mentions(geometry(Builtin::GridDim, D)))
            Blocks = Blocks * Launch.Grid[D];
    return Blocks;
  }

  /// Whether items that shared a thread did so in a grid of several blocks. A
  /// kernel that was written for that has nothing to gain from their order.
  bool hasManyBlocks() const {
    const Facts Known = Launch.facts();
    if (Shape.keepsBlock())
      return llvm::all_of(Shape.axes(), [&](const ItemAxis &Along) {
        return !Along.strides() || neverShares(Along) ||
               Known.provesAtLeast(Launch.Grid[Along.Dimension], 2);
      });
    if (Known.provesAtLeast(stridingBlocks(), 2))
      return true;
    // With no barrier, the warps of one block are in no more order than blocks.
    // The items of one thread are, which shows if they write, or if that thread
    // may be the only one to publish a result.
    if (IsReduction && !Device.findCooperation() &&
        llvm::none_of(Device.Effects,
                      [](const Effect &E) {
                        return E.writes() &&
                               (E.Loop != NoLoop || !E.Path.empty());
                      }) &&
        Known.provesAtLeast(Launch.Block[0], WarpSize + 1))
      return true;
    // In a reduction, even items with a thread each are in order with its end.
    return Shape.stridesAlongXAlone() && !IsReduction &&
           neverShares(*Shape.along(0));
  }

  /// Whether a launch of one block has a position for each item, as with a
  /// grid that is rounded up, and then capped.
  bool neverShares(const ItemAxis &Along) const {
    const Range &Items = *Along.Items;
    return Launch.facts().provesAtLeast(
        select(less(1, Launch.Grid[Along.Dimension]), 0,
               Launch.bind(Items.at(Along.Total) - Items.End)),
        0);
  }

  /// False if the launch has a single block, as far as can be seen.
  bool requireManyBlocks() {
    if (HasManyBlocks)
      return true;
    // The helper counts the blocks of a batch too.
    if (known(Launch.blocks()) == 1 || stridingBlocks() != Launch.blocks() ||
        (Shape.keepsBlock() && Shape.axes().size() > 1))
      return false;
    Result.require(Predicate::ManyBlocks);
    return true;
  }

  /// One warp prints its lines in order, and so does one thread, however many
  /// others there are.
  void checkPrintOrder() {
    if (!Shape.strides() &&
        Launch.facts().provesAtLeast(Launch.threadsPerBlock(), WarpSize + 1))
      return;
    std::vector<const Effect *> Prints;
    for (const Effect &E : Device.Effects)
      if (E.Is == Effect::Print && E.Operation != "assertion")
        Prints.push_back(&E);
    // Lines that are all alike have no order.
    if (Prints.size() == 1 && llvm::all_of(Prints[0]->Operands, isUniform))
      return;
    for (const Effect *E : Prints)
      if (std::optional<Sym> Item = soleItemOf(*E);
          !Item || Item != soleItemOf(*Prints[0]))
        warn("the order of the printed lines may change", *E);
  }

  /// The one item for which E happens, if there is no other.
  std::optional<Sym> soleItemOf(const Effect &E) const {
    if (Shape.Loops.size() != 1)
      return std::nullopt;
    const auto &[Id, Stride] = *Shape.Loops.begin();
    // A guard along another axis gives the counter many items, as rounds do.
    auto IsPinned = [&, Own = Stride.Dimension](const ItemAxis &Along) {
      return Along.Dimension == Own || !Along.isResized() ||
             isInFirstThread(Shape, E, Along.Dimension);
    };
    if (Device.Loops[Id].Parent == NoLoop && !Stride.IsInRounds &&
        llvm::all_of(Shape.axes(), IsPinned))
      for (Sym Condition : conjuncts(E.Path))
        if (Atom Equal = atomOf(Condition.resolved(), Kind::Equal))
          if ((*Equal)[0] == Stride.Counter && (*Equal)[1].constant())
            return (*Equal)[1];
    return std::nullopt;
  }

  void warn(const char *Caveat, const Effect &E) {
    if (!Result.Caveat && enforces(Condition::OrderKept))
      Result.Caveat = {Caveat, E.Where};
  }

  /// What an access points into, under the likely arguments.
  struct Target {
    /// A null pointer has no base, and is never used.
    bool IsUnused, IsNull;
    /// ProvedBase is that under the arguments which a proof may rest on.
    Atom Base, ProvedBase;
    bool MayBeAny;
    std::set<Atom> Roots;

    bool isRelatedTo(const Target &Other) const {
      return !IsNull && !Other.IsNull &&
             (MayBeAny || Other.MayBeAny || Base == Other.Base ||
              llvm::any_of(Roots,
                           [&](Atom Root) { return Other.Roots.count(Root); }));
    }
  };

  /// The launch as its own function or one caller has it. Bound has the likely
  /// arguments, which can only speak against a fix.
  struct View {
    const Instance &Bound;
    bool InCaller;
    /// Under the arguments that a proof may rest on, and under the likely ones.
    AccessPairs Pairs, Likely;
    /// For each family.
    std::vector<Target> Targets;

    const Target &targetOf(size_t A) const {
      return Targets[Pairs.familyOf(A)];
    }
  };

  Target findTarget(const View &Seen, const Trace &Host,
                    const Access &A) const {
    const Instance &Bound = Seen.Bound;
    Atom Base = Bound.bind(A.Address).base();
    Target Found{isNull(Seen.InCaller ? Bound : Launch, A), isNull(Bound, A),
                 Base, Launch.bind(A.Address).base(),
                 !Base || variesByItem(Base)};
    for (Atom Root : Device.arraysOf(A.Address))
      Found.Roots.merge(Host.rootsOf(Bound.bind(Root)));
    return Found;
  }

  Objection checkPairs(const Instance &Bound, const Trace &Host,
                       bool InCaller) {
    View Seen{Bound,
              InCaller,
              {InCaller ? Bound : Launch, Shape, Accesses},
              {Bound, Shape, Accesses}};
    for (const std::vector<size_t> &Family : Seen.Pairs.families())
      Seen.Targets.push_back(findTarget(Seen, Host, Accesses[Family.front()]));

    for (auto [First, A] : llvm::enumerate(Accesses))
      if (A.Source->writes())
        for (const std::vector<size_t> &Family : Seen.Pairs.families())
          if (Objection Flaw = checkFamily(Seen, First, Family))
            return Flaw;
    return std::nullopt;
  }

  /// Checks the write First against each member.
  Objection checkFamily(View &Seen, size_t First,
                        llvm::ArrayRef<size_t> Family) {
    const size_t Own = Seen.Pairs.familyOf(First),
                 Other = Seen.Pairs.familyOf(Family.front());
    // checkPair would pass every member, and require nothing. Atomics mostly
    // pass with no proof at all.
    if (Accesses[First].Source->Is != Effect::Atomic &&
        !Accesses[Family.front()].Source->isFetch() &&
        (Seen.Targets[Own].isRelatedTo(Seen.Targets[Other])
             ? Seen.Pairs.areFamiliesDisjoint(Own, Other)
             : Seen.InCaller))
      return std::nullopt;
    for (size_t Second : Family)
      if (!commute(*Accesses[First].Source, *Accesses[Second].Source))
        if (Objection Flaw = checkPair(Seen, First, Second);
            Flaw && enforces(Condition::IndependentWork))
          return Flaw;
    return std::nullopt;
  }

  static bool areSameAtomic(const Effect &A, const Effect &B) {
    return A.Is == Effect::Atomic && B.Is == Effect::Atomic &&
           A.Ty.Size == B.Ty.Size && A.Ty.Is == B.Ty.Is &&
           A.Ty.IsSigned == B.Ty.IsSigned &&
           !commutingClass(A.Operation).empty() &&
           commutingClass(A.Operation) == commutingClass(B.Operation);
  }

  /// Whether two writes of Value leave the same bytes in either order. Packed
  /// fields may overlap in part.
  bool agree(const Effect &A, const Effect &B, int64_t Value) const {
    if (A.Ty.Size == 1 || Value == 0 || Value == -1)
      return true;
    const Sym First = Launch.bind(A.Address), Second = Launch.bind(B.Address);
    const Atom Base = First.base();
    auto IsWhole = [&](Sym Address) {
      return (Address - Base).resolved().dividedBy(int64_t(A.Ty.Size));
    };
    return Base && Base == Second.base() && IsWhole(First) && IsWhole(Second);
  }

  /// Whether the order of two writes to one place makes no difference.
  bool commute(const Effect &A, const Effect &B) const {
    if (areSameAtomic(A, B))
      return A.Ty.isInteger();
    return A.Is == Effect::Write && B.Is == Effect::Write &&
           A.Ty.Size == B.Ty.Size && A.Ty.Is == B.Ty.Is &&
           A.Ty.Is != Type::Record && A.Operands[0].resolved().constant() &&
           A.Operands[0].resolved() == B.Operands[0].resolved() &&
           agree(A, B, A.Operands[0].resolved().constantTerm());
  }

  Objection checkPair(View &Seen, size_t First, size_t Second) {
    const Access &A = Accesses[First], &B = Accesses[Second];
    const bool InCaller = Seen.InCaller;
    if (B.Source->isFetch() && (InCaller || requireManyBlocks()))
      return std::nullopt;
    if (B.Source->isFetch())
      return Refusal{"this may read, through a texture or a surface, what the "
                     "kernel writes for another item",
                     B.Source->Where};
    if (Seen.targetOf(First).IsUnused || Seen.targetOf(Second).IsUnused)
      return std::nullopt;
    const bool IsRelated =
        Seen.targetOf(First).isRelatedTo(Seen.targetOf(Second));
    if (IsRelated && areSameAtomic(*A.Source, *B.Source)) {
      if (!Result.Caveat && !Seen.Pairs.areDisjoint(First, Second))
        warn("floating-point sums may round differently", *A.Source);
      return std::nullopt;
    }
    if (IsRelated && Seen.Pairs.areDisjoint(First, Second))
      return std::nullopt;
    bool IsOnePointer = A.Address.base() == B.Address.base();
    if (IsRelated && (IsOnePointer || !Seen.Likely.areDisjoint(First, Second)))
      return Refusal{
          IsOnePointer
              ? "an item may write here what another reads or writes, and one "
                "thread kept them in order"
              : (argumentOf(A) || argumentOf(B)
                     ? nameOf(A) + " and " + nameOf(B)
                     : "two pointers") +
                    " may overlap, and one thread kept their items in order",
          A.Source->Where};
    if (!InCaller && !MayOverlap && !areApart(Seen, First, Second) &&
        !requireManyBlocks() && !Test.add(A, B) &&
        enforces(Condition::IndependentWork))
      MayOverlap = {isParameter(A) || isParameter(B)
                        ? nameOf(A) + " may overlap " + nameOf(B) +
                              "; if it never does, declare them __restrict__"
                        : "two pointers may overlap here; if they never do, "
                          "pass them to the kernel as __restrict__ parameters",
                    A.Source->Where};
    return std::nullopt;
  }

  static bool isNull(const Instance &Bound, const Access &A) {
    return A.Address.base() && Bound.bind(A.Address.base()).resolved() == 0;
  }

  bool variesByItem(Atom Base) const {
    // A choice between known pointers is judged by each of them.
    if (Base->Is == Kind::Select)
      return llvm::any_of(llvm::drop_begin(Base->Operands), [&](Sym Arm) {
        return Arm.base() && variesByItem(Arm.base());
      });
    return Device.findSource(Base, [&](Atom X) {
      const Origin *From = Device.originOf(X);
      return X->Is == Kind::Index || (From && From->Is == Origin::LoopHead);
    });
  }

  std::optional<ArrayArgument> argumentOf(const Access &A) const {
    return arrayArgument(Launch, A.Address.base());
  }

  static bool isParameter(const Access &A) {
    return A.Address.base() && A.Address.base()->Is == Kind::Parameter;
  }

  std::string nameOf(const Access &A) const {
    return argumentOf(A) ? "'" + argumentOf(A)->Name + "'" : "another pointer";
  }

  bool areApart(const View &Seen, size_t First, size_t Second) const {
    const Access &A = Accesses[First], &B = Accesses[Second];
    const Trace &Host = *Launch.Source->Host;
    Atom BaseA = Seen.targetOf(First).ProvedBase,
         BaseB = Seen.targetOf(Second).ProvedBase;
    if (!BaseA || !BaseB || BaseA == BaseB)
      return false;
    auto IsRestrict = [&](const Access &X) {
      return argumentOf(X) && argumentOf(X)->IsRestrict;
    };
    auto IsWholeObject = [&](Atom Base) {
      const Origin *From = Host.originOf(Base);
      return Base->Is == Kind::Global ||
             (From && From->Is == Origin::Allocated);
    };

    return IsRestrict(A) || IsRestrict(B) || isReadOnly(Device, B.Address) ||
           (IsWholeObject(BaseA) && IsWholeObject(BaseB));
  }

  Proof &Result;
  const Instance &Launch;
  const Trace &Device;
  const Mapping &Shape;
  ArrayTest Test;
  const bool IsReduction;
  bool HasManyBlocks;
  std::vector<Access> Accesses;
  Objection MayOverlap;
};

} // namespace

void checkIndependence(Proof &Result) {
  // Items that had a thread each were in no order.
  if (llvm::any_of(Result.Shape.axes(), [&](const ItemAxis &Along) {
        return Along.strides() && !Along.IsCovered;
      }))
    Result.Flaw = Checker(Result).run();
}

void checkAnyOrder(Proof &Result) { Result.Flaw = Checker(Result).run(); }

} // namespace launchfix
