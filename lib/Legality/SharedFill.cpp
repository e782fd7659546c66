#include "Legality/SharedFill.h"
#include "Legality/Convergence.h"
#include "Legality/Overlap.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace launchfix {

Atom blockCounter(const Instance &Launch, LoopId Id) {
  for (const LoopVariable &V : Launch.Device->Loops[Id].Variables)
    if (V.Ty.Size >= 4 &&
        V.Start.resolved() == geometry(Builtin::ThreadIdx, 0) &&
        Launch.provesEqual(V.step(), geometry(Builtin::BlockDim, 0)))
      return V.Head;
  return nullptr;
}

/// What is below `min(a, b)` is below each of them.
static void assumeNatural(Facts &Known, Sym Value) {
  Known.assumeAtLeast(Value, 0);
  if (Atom Choice = Value.find([](Atom A) { return A->Is == Kind::Select; }))
    for (Sym Arm : llvm::drop_begin(Choice->Operands))
      if (Sym Wider = Value.substitute({{Choice, Arm}});
          Facts().provesAtLeast(Wider, Value))
        Known.assumeAtLeast(Wider, 0);
}

/// `n & 3` as what a division by 4 leaves, which the prover can follow.
static Sym withoutMasks(Sym Value) {
  return Value.rewrite([](Atom A) -> std::optional<Sym> {
    const int64_t Mask =
        A->applies("&") ? (*A)[1].resolved().constant().value_or(0) : 0;
    const int64_t Low = Mask < 0 ? ~Mask : Mask;
    if (Low >= MaxStep || !llvm::isMask_64(Low))
      return std::nullopt;
    const Sym Whole = withoutMasks((*A)[0]);
    const Sym Rounded = divide(Whole, Low + 1, /*Downward=*/true) * (Low + 1);
    return Mask < 0 ? Rounded : Whole - Rounded;
  });
}

/// The counters of the loops around E that skip values, by their turns. One
/// that goes up by 4 to a multiple of 4 then stays 4 below that.
static std::map<Atom, Sym> countTurns(const Trace &Device, const Effect &E,
                                      LoopId Item) {
  std::map<Atom, Sym> Counters;
  for (LoopId Id = E.Loop; Id != NoLoop && Id != Item;
       Id = Device.Loops[Id].Parent)
    for (const LoopVariable &V : Device.Loops[Id].Variables)
      if (const std::optional<int64_t> Step = V.step().resolved().constant();
          V.Ty.isInteger() && Step > 1 && Step < WarpSize &&
          V.Start.resolved().constant())
        Counters[V.Head] = V.Start.resolved() + Sym(freshUnknown()) * *Step;
  return Counters;
}

namespace {

/// A write, with the conditions for it that the read does not vouch for.
struct Fill {
  const Effect *Source;
  Sym Offset;
  std::vector<Sym> Conditions;
};

class Filler {
public:
  Filler(const Instance &Launch, const Mapping &Shape, const Effect &Read,
         LoopId Item)
      : Launch(Launch), Device(*Launch.Device), Shape(Shape), Read(Read),
        Array(Read.Address.base()), Holding(conjuncts(Read.Path)),
        Use(Launch, Shape, Read), Turns(countTurns(Device, Read, Item)),
        Known(Launch.factsInBlock()) {
    for (Sym Natural : Use.Naturals)
      assumeNatural(Known, forProver(Natural));
    for (const Effect &E : effectsWithWholePaths(Device, Item)) {
      if (&E == &Read)
        break;
      if (E.Is == Effect::Write && E.Address.base() == Array &&
          Device.isWithin(E.Loop, Item) && !Device.mayLeaveLoop(E))
        add({&E, E.Address - Array, conjuncts(E.Path)});
    }
  }

  bool run() const {
    return llvm::any_of(Fills,
                        [&](const Fill &Each) {
                          return isOwnPlace(Each) || isInRow(Each);
                        }) ||
           isInCells();
  }

private:
  /// Both arms of an `if` make one write.
  void add(Fill New) {
    for (auto It = Fills.begin(); It != Fills.end(); ++It) {
      if (It->Offset != New.Offset || It->Source->Loop != New.Source->Loop ||
          It->Source->Ty.Size != New.Source->Ty.Size)
        continue;
      auto [Mine, Theirs] =
          std::mismatch(New.Conditions.begin(), New.Conditions.end(),
                        It->Conditions.begin(), It->Conditions.end());
      if (New.Conditions.end() - Mine != 1 || Theirs == It->Conditions.end())
        continue;
      Sym Arm = 1;
      for (Sym Condition : llvm::make_range(Theirs, It->Conditions.end()))
        Arm = conjunction(Arm, Condition);
      if (conjuncts(negation(*Mine)) != conjuncts(Arm))
        continue;
      New.Conditions.pop_back();
      Fills.erase(It);
      return add(std::move(New));
    }
    Fills.push_back(std::move(New));
  }

  bool isOwnPlace(const Fill &Each) const {
    return Each.Source->Address == Read.Address &&
           Each.Source->Ty.Size >= Read.Ty.Size &&
           Device.isWithin(Read.Loop, Each.Source->Loop) &&
           llvm::all_of(Each.Conditions, [&](Sym Condition) {
             return llvm::is_contained(Holding, Condition);
           });
  }

  /// Whether all threads of the block have the Value that the reader has.
  bool isCommon(Sym Value) const {
    return launchfix::isCommon(Launch, Shape, Value, Read.Loop, Group::Block);
  }

  std::vector<Sym> openConditions(const Fill &Each) const {
    std::vector<Sym> Open = Each.Conditions;
    llvm::erase_if(Open, [&](Sym Condition) {
      return llvm::is_contained(Holding, Condition) && isCommon(Condition);
    });
    return Open;
  }

  /// In bytes. No read of a program that worked is past that.
  std::optional<Sym> arraySize() const {
    auto It = Device.SharedSizes.find(Array);
    if (It == Device.SharedSizes.end())
      return std::nullopt;
    return It->second != 0 ? It->second : Launch.Source->Values->Shared;
  }

  Sym forProver(Sym InItems) const {
    return withoutMasks(Launch.bind(InItems.substitute(Turns)));
  }

  /// Whether A is at least B wherever the read happens.
  bool provesAtLeast(Sym A, Sym B) const {
    return Known.provesAtLeast(forProver(Use.inItems(A)),
                               forProver(Use.inItems(B)));
  }

  /// Whether the read is within the bytes from Begin to End.
  bool isWithin(Sym Begin, Sym End) const {
    Sym Offset = Read.Address - Array;
    std::optional<Sym> Size = arraySize();
    return (Begin == 0 || provesAtLeast(Offset, Begin)) &&
           ((Size && Known.provesAtLeast(forProver(Use.inItems(End)), *Size)) ||
            provesAtLeast(End, Offset + int64_t(Read.Ty.Size)));
  }

  /// An unsigned `first + lane < n` holds where its polynomials say so, unless
  /// its left side is negative.
  Sym withoutWrapping(Sym Condition, Atom Lane) const {
    Atom Test = atomOf(Condition, Kind::Less);
    auto Left = Test ? (*Test)[0].linearIn(Lane) : std::nullopt;
    return Left && Left->first == 1 && provesAtLeast(Left->second, 0)
               ? less((*Test)[0], (*Test)[1])
               : Condition;
  }

  /// `tile[threadIdx.x] = ...`, or the same in a loop over the block.
  bool isInRow(const Fill &Each) const {
    const bool HasLoop = !Device.isWithin(Read.Loop, Each.Source->Loop);
    if (HasLoop &&
        !Device.isWithin(Read.Loop, Device.Loops[Each.Source->Loop].Parent))
      return false;
    Atom Lane = HasLoop ? blockCounter(Launch, Each.Source->Loop)
                        : geometry(Builtin::ThreadIdx, 0);
    const Sym Size = int64_t(Each.Source->Ty.Size);
    auto Line = Lane ? Each.Offset.resolved().linearIn(Lane) : std::nullopt;
    if (!Line || Line->first != Size || !isCommon(Line->second))
      return false;
    std::vector<Sym> Ends;
    if (!HasLoop)
      Ends.emplace_back(geometry(Builtin::BlockDim, 0));
    for (Sym Condition : openConditions(Each)) {
      Condition = withoutWrapping(Condition.resolved(), Lane);
      std::optional<Range> Bound = upperBound(Condition, Lane);
      if (!Bound || Bound->Step != 1 || !Bound->Divisors.empty() ||
          !isCommon(Bound->End) || !isCommon(Bound->First) ||
          mayWrap(Condition))
        return false;
      Ends.push_back(Bound->End - Bound->First);
    }
    return !Ends.empty() && llvm::all_of(Ends, [&](Sym End) {
      return isWithin(Line->second, Line->second + Size * End);
    });
  }

  /// Such a test may fail where its polynomials say that it holds.
  static bool mayWrap(Sym Condition) {
    return Condition.find([](Atom A) {
      return A->Is == Kind::Less && (A->Number & (LeftMayWrap | RightMayWrap));
    });
  }

  /// Calls Visit with Value's offset for each thread that may meet Conditions,
  /// and with whether it surely does. False if the block is not known.
  bool forEachThread(
      Sym Offset, llvm::ArrayRef<Sym> Conditions,
      llvm::function_ref<void(std::optional<int64_t>, bool)> Visit) const {
    std::optional<int64_t> Threads =
        Launch.threadsPerBlock().resolved().constant();
    if (!Threads || *Threads > MaxThreads)
      return false;
    for (int64_t Thread = 0; Thread < *Threads; ++Thread) {
      std::map<Atom, Sym> Own;
      int64_t Rest = Thread;
      for (unsigned D : Dimensions) {
        int64_t Length = Launch.Block[D].resolved().constant().value_or(1);
        Own[geometry(Builtin::ThreadIdx, D)] = Rest % Length;
        Rest /= Length;
      }
      auto ValueOf = [&](Sym Value) {
        return Launch.bind(Value).resolved().substitute(Own).constant();
      };
      auto Is = [&](int Truth) {
        return [&, Truth](Sym Test) { return ValueOf(Test) == Truth; };
      };
      if (llvm::none_of(Conditions, Is(0)))
        Visit(ValueOf(Offset), llvm::all_of(Conditions, Is(1)));
    }
    return true;
  }

  /// Any other pattern, by going through the threads of a known block.
  bool isInCells() const {
    constexpr int64_t MaxBytes = 1 << 18;
    llvm::BitVector Written(MaxBytes);
    auto Fits = [](std::optional<int64_t> At, int64_t Size) {
      return At && *At >= 0 && *At <= MaxBytes - Size;
    };
    for (const Fill &Each : Fills)
      if (Device.isWithin(Read.Loop, Each.Source->Loop))
        forEachThread(Each.Offset, openConditions(Each),
                      [&](std::optional<int64_t> At, bool IsSure) {
                        if (IsSure && Fits(At, Each.Source->Ty.Size))
                          Written.set(*At, *At + Each.Source->Ty.Size);
                      });
    int Prefix = Written.find_first_unset();
    if (Prefix > 0 && isWithin(0, Prefix))
      return true;
    bool AreWritten = true;
    return forEachThread(Read.Address - Array, Holding,
                         [&](std::optional<int64_t> At, bool) {
                           AreWritten &= Fits(At, Read.Ty.Size) &&
                                         Written.find_first_unset_in(
                                             *At, *At + Read.Ty.Size) < 0;
                         }) &&
           AreWritten;
  }

  const Instance &Launch;
  const Trace &Device;
  const Mapping &Shape;
  const Effect &Read;
  const Atom Array;
  const std::vector<Sym> Holding;
  const Access Use;
  const std::map<Atom, Sym> Turns;
  Facts Known;
  std::vector<Fill> Fills;
};

} // namespace

bool isFilled(const Instance &Launch, const Mapping &Shape, const Effect &Read,
              LoopId Item) {
  return Filler(Launch, Shape, Read, Item).run();
}

} // namespace launchfix
