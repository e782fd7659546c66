#include "Legality/Contributions.h"
#include "IR/KnownFunctions.h"
#include "Legality/Accumulation.h"
#include "Legality/Leaks.h"

namespace launchfix {
namespace {

using Update = BlockRun::Update;

/// Judges the updates of one place, which are all of Combiner's kind.
class Checker {
public:
  Checker(const Instance &Launch, const Mapping &Shape, const BlockRun &Run,
          const Effect &Combiner, int64_t &MostCounted)
      : Launch(Launch), Shape(Shape), Run(Run), Combiner(Combiner),
        Class(commutingClass(Combiner.Operation)), MostCounted(MostCounted) {}

  bool isWhole(llvm::ArrayRef<const Update *> Updates) {
    const Sym First = Updates.front()->Value;
    if (Class != "+" && First.constant() &&
        llvm::all_of(Updates,
                     [&](const Update *U) { return U->Value == First; }))
      return isWholeFlag(Updates);
    if (Combiner.Is == Effect::Write)
      return false;
    // To leave out all that fall short of one bar is to test the total.
    const std::optional<int64_t> Bar = barOf(*Updates.front());
    for (const Update *U : Updates)
      if (Bar ? barOf(*U) != Bar : !skipsOnlyZero(*U))
        return false;
    return Class == "+" ? isWholeSum(Updates) : isWholeExtreme(Updates);
  }

  /// Whether a cell of shared memory ends the same without U's condition.
  bool skipsNothing(const Update &U) {
    const std::optional<int64_t> Bar = barOf(U);
    return Bar ? leastRank(U.Held) >= Bar : skipsOnlyZero(U);
  }

private:
  /// Whether all threads start with one value, and take no note of their place.
  bool isAlike(const Partial &Of) const {
    const LoopId Id = Shape.Loops.begin()->first;
    // With threadIdx a number, only the general trace shows a use of it. That
    // trace may have more variables, as no setting turns code off there.
    const auto General = llvm::make_filter_range(
        Launch.Device->Loops[Id].Variables,
        [&](const LoopVariable &V) { return V.Name == Of.Variable->Name; });
    return isSameInAllBlocks(*Of.Thread, Of.Variable->Start) &&
           !General.empty() &&
           llvm::all_of(General, [&](const LoopVariable &V) {
             return !findLeaks(Launch, Shape, V.Start, Id).anyGeometry() &&
                    !findLeaks(Launch, Shape, V.Next, Id).anyGeometry();
           });
  }

  const Partial *partialOf(Sym Value) const {
    const auto It = Run.Partials.find(Value.atom());
    return It == Run.Partials.end() ? nullptr : &It->second;
  }

  /// Whether each variable among Weights is there for all threads alike.
  bool isEven(const std::map<Sym, int64_t> &Weights,
              llvm::function_ref<bool(const Partial &)> Suits) const {
    std::map<size_t, std::vector<int64_t>> ByVariable;
    for (auto [Leaf, Weight] : Weights) {
      const Partial *Of = partialOf(Leaf);
      if (!Of || !Suits(*Of) || !isAlike(*Of))
        return false;
      ByVariable[Of->Index].push_back(Weight);
    }
    return llvm::all_of(ByVariable, [&](const auto &Entry) {
      return Entry.second.size() == Run.Threads.size() &&
             llvm::all_equal(Entry.second);
    });
  }

  /// Whether Value is a sum of counts. The launch keeps that within an int.
  bool isCount(Sym Value) {
    // An item goes to one thread, and so to one of each kind of term.
    std::map<std::pair<Atom, size_t>, int64_t> ByKind;
    for (const Term &T : Value.terms()) {
      if (T.Factors.size() != 1 || T.Coefficient < 0 || T.Coefficient > MaxStep)
        return false;
      const Partial *Of = partialOf(T.Factors[0]);
      const auto Bin = Run.Bins.find(T.Factors[0]);
      const Atom Array = Bin == Run.Bins.end() ? nullptr : Bin->second;
      const std::optional<int64_t> Most = Of      ? mostAdded(*Of)
                                          : Array ? Run.MostBinned.at(Array)
                                                  : std::nullopt;
      if (!Most || *Most > MaxStep)
        return false;
      int64_t &Greatest = ByKind[{Array, Of ? Of->Index : 0}];
      Greatest = std::max(Greatest, T.Coefficient * *Most);
    }
    int64_t Sum = 0;
    for (int64_t Most : llvm::make_second_range(ByKind))
      Sum += Most;
    if (Sum > MaxStep)
      return false;
    MostCounted = std::max(MostCounted, Sum);
    return true;
  }

  /// Without the conversions of counts, which keep their value.
  Sym unconverted(Sym Value) {
    return Value.rewrite([&](Atom A) -> std::optional<Sym> {
      if (A->Is != Kind::Wrapped || Type::fromCode(A->Number).Size < 4)
        return A;
      const Sym Inner = unconverted((*A)[0]);
      return isCount(Inner) ? Inner : A;
    });
  }

  /// To skip adding a zero is to add it.
  bool skipsOnlyZero(const Update &U) {
    return llvm::all_of(U.Conditions, [&](Sym Test) {
      const Atom Not = atomOf(Test, Kind::Not),
                 A = Not ? (*Not)[0].atom() : Test.atom();
      if ((Class != "+" && Class != "|") || !A ||
          (A->Is != Kind::Equal && A->Is != Kind::Less))
        return false;
      // `v != 0` and `!(v < 1)`, or else `0 < v`.
      const Sym Tested = (*A)[!Not];
      if ((A->Is == Kind::Equal && !Not) ||
          (*A)[bool(Not)] != int(Not && A->Is == Kind::Less) ||
          (Tested != U.Value && unconverted(Tested) != unconverted(U.Value)))
        return false;
      // A count is the same in any type. Any other number may be negative, or
      // have its low half zero, as `count << 30` may.
      const bool SeesAllBits =
          (A->Is == Kind::Equal || (A->Number & AsUnsigned)) &&
          ((A->Number & As64Bits) || Combiner.Ty.Size <= 4 ||
           partialOf(Tested));
      return SeesAllBits || isCount(unconverted(Tested));
    });
  }

  bool isWholeSum(llvm::ArrayRef<const Update *> Updates) {
    std::map<Sym, int64_t> Weights;
    for (const Update *U : Updates) {
      const Sym Value = unconverted(U->Value);
      for (const Term &T : Value.terms()) {
        if (T.Factors.size() != 1)
          return false;
        if (!Run.Bins.count(T.Factors[0]))
          Weights[T.Factors[0]] +=
              T.Coefficient * (U->Source->Operation == "atomicSub" ? -1 : 1);
      }
    }
    return isEven(Weights, [&](const Partial &Of) {
      return Of.Variable->Start == 0 && accumulates(Of, Combiner);
    });
  }

  /// What Combiner's operation has made Pending of.
  std::set<Sym> leavesOf(std::vector<Sym> Pending) const {
    std::set<Sym> Seen, Leaves;
    while (!Pending.empty()) {
      const Sym Value = Pending.back();
      Pending.pop_back();
      if (!Seen.insert(Value).second)
        continue;
      if (auto Both = operandsOf(Value, Combiner))
        Pending.insert(Pending.end(), {Both->first, Both->second});
      else
        Leaves.insert(Value);
    }
    return Leaves;
  }

  /// For operations such as max, where a repeat or a constant does no harm.
  bool isWholeExtreme(llvm::ArrayRef<const Update *> Updates) const {
    std::vector<Sym> Values;
    Values.reserve(Updates.size());
    for (const Update *U : Updates)
      Values.push_back(U->Value);
    std::map<Sym, int64_t> Weights;
    for (Sym Leaf : leavesOf(std::move(Values)))
      if (!Leaf.constant())
        Weights[Leaf] = 1;
    return isEven(Weights,
                  [&](const Partial &Of) { return accumulates(Of, Combiner); });
  }

  /// Of a constant. The higher rank wins, in a minimum too.
  std::optional<int64_t> rankOf(Sym Value) const {
    if (Atom Huge = atomOf(Value, Kind::Wrapped);
        Huge && Type::fromCode(Huge->Number).Size == 8)
      Value = (*Huge)[0];
    if (!Value.constant())
      return std::nullopt;
    int64_t Rank = Combiner.Ty.wrap(Value.constantTerm());
    if (Combiner.Ty.isUnsigned() && Combiner.Ty.Size == 8)
      Rank ^= INT64_MIN;
    return Class == "min" ? ~Rank : Rank;
  }

  std::optional<int64_t> leastRank(Sym Value) const {
    std::optional<int64_t> Least;
    for (Sym Leaf : leavesOf({Value})) {
      const Partial *Of = partialOf(Leaf);
      Least = std::max(Least, rankOf(Of && accumulates(*Of, Combiner)
                                         ? Of->Variable->Start
                                         : Leaf));
    }
    return Least;
  }

  /// The rank that a minimum or a maximum has to pass, if U tests just that.
  std::optional<int64_t> barOf(const Update &U) const {
    if ((Class != "min" && Class != "max") || U.Conditions.size() != 1)
      return std::nullopt;
    const Atom Not = atomOf(U.Conditions[0], Kind::Not),
               A = Not ? (*Not)[0].atom() : U.Conditions[0].atom();
    if (!A || (A->Is != Kind::Equal && A->Is != Kind::Less) ||
        !llvm::is_contained(A->Operands, U.Value))
      return std::nullopt;
    const bool IsLeft = (*A)[0] == U.Value;
    const std::optional<int64_t> Bar = rankOf((*A)[IsLeft]);
    if (A->Is == Kind::Equal)
      return Not && leastRank(U.Value) >= Bar ? Bar : std::nullopt;
    if (!Bar || bool(A->Number & AsUnsigned) != Combiner.Ty.isUnsigned() ||
        (IsLeft == bool(Not)) != (Class == "max") || (Not && *Bar == INT64_MIN))
      return std::nullopt;
    return *Bar - int(bool(Not));
  }

  /// One constant may be stored any number of times, if some item asks for it.
  bool isWholeFlag(llvm::ArrayRef<const Update *> Updates) const {
    std::vector<Truth> Pending;
    for (const Update *U : Updates) {
      if (U->Conditions.size() > 1)
        return false;
      Pending.push_back({U->Conditions.empty() ? 1 : U->Conditions[0]});
    }
    std::set<std::pair<Sym, bool>> Seen;
    std::map<Sym, int64_t> Senses;
    while (!Pending.empty()) {
      const Truth Next = Pending.back();
      Pending.pop_back();
      if (Next.Value.constant() || !Seen.emplace(Next.Value, Next.IsSet).second)
        continue;
      const std::vector<Truth> Parts = Next.alternatives([&](Sym Value) {
        return partialOf(Value) && isBit(*partialOf(Value));
      });
      llvm::append_range(Pending, Parts);
      if (Parts.empty() && !Senses.emplace(Next.Value, Next.IsSet).second)
        return false;
    }
    return isEven(Senses, [&](const Partial &Of) {
      return isSticky(Of, Senses.at(Of.Variable->Head));
    });
  }

  const Instance &Launch;
  const Mapping &Shape;
  const BlockRun &Run;
  const Effect &Combiner;
  const llvm::StringRef Class;
  int64_t &MostCounted;
};

} // namespace

/// Whether any number of A and B on one place may come in any order.
static bool combine(const Effect &A, const Effect &B) {
  const llvm::StringRef Class = commutingClass(A.Operation);
  return A.Is == B.Is && Class == commutingClass(B.Operation) &&
         (A.Is == Effect::Write || (!Class.empty() && Class != "^")) &&
         (Class == "+" || A.Ty.IsSigned == B.Ty.IsSigned) &&
         A.Ty.Size == B.Ty.Size && A.Ty.Is == B.Ty.Is;
}

OrRefusal<int64_t> checkContributions(const Instance &Launch,
                                      const Mapping &Shape,
                                      const BlockRun &Run) {
  int64_t MostCounted = 0;
  for (const Update &U : Run.Skipped)
    if (!Checker(Launch, Shape, Run, *U.Source, MostCounted).skipsNothing(U))
      return Refusal{"this may depend on the number of blocks",
                     U.Source->Where};
  std::map<Sym, std::vector<const Update *>> ByTarget;
  for (const Update &U : Run.Results) {
    std::vector<const Update *> &Updates = ByTarget[U.Address];
    Updates.push_back(&U);
    if (!combine(*Updates.front()->Source, *U.Source) || !isUniform(U.Address))
      return Refusal{"this may depend on the number of blocks",
                     U.Source->Where};
  }
  for (const auto &[Address, Updates] : ByTarget)
    if (const Effect &Combiner = *Updates.front()->Source;
        !Checker(Launch, Shape, Run, Combiner, MostCounted).isWhole(Updates))
      return Refusal{"what each block contributes here is not known to "
                     "combine to the same result on another grid",
                     Combiner.Where};
  return MostCounted;
}

} // namespace launchfix
