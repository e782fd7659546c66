// Condition 3 for reductions. A stride loop leaves a partial result in each
// thread, and the block then combines them. There are too many ways to write
// that to list, so it is run instead: for every thread of one block, with the
// partial results as symbols. Whatever the tree or shuffle, what reaches global
// memory must be all of them, combined by the loop's own operation.

#include "IR/KnownFunctions.h"
#include "Legality/Conditions.h"
#include "Legality/Leaks.h"
#include "Legality/RunBlock.h"

namespace launchfix {
namespace {

/// The operands of Value, if it is the commuting Operation other than "+".
std::optional<std::pair<Sym, Sym>> operandsOf(Sym Value, const Effect &Atomic) {
  llvm::StringRef Operation = commutingClass(Atomic.Operation);
  Atom A = Value.atom();
  if (A && A->applies(Operation))
    return std::pair((*A)[0], (*A)[1]);
  Atom Less =
      A && A->Is == Kind::Select ? atomOf((*A)[0], Kind::Less) : nullptr;
  if (!Less || bool(Less->Number & AsUnsigned) != Atomic.Ty.isUnsigned())
    return std::nullopt;
  std::pair Ordered((*Less)[0], (*Less)[1]);
  if ((Operation == "min" && Ordered == std::pair((*A)[1], (*A)[2])) ||
      (Operation == "max" && Ordered == std::pair((*A)[2], (*A)[1])))
    return Ordered;
  return std::nullopt;
}

class Checker {
public:
  Checker(const Instance &Launch, const Mapping &Shape, const BlockRun &Run)
      : Launch(Launch), Shape(Shape), Run(Run),
        Combiner(*Run.Atomics.front().Source) {}

  Objection check() {
    std::map<Sym, std::vector<Sym>> ByTarget;
    for (const auto &[Source, Address, Value] : Run.Atomics) {
      if (commutingClass(Source->Operation) != operation() ||
          operation().empty() || operation() == "^" ||
          (operation() != "+" && Source->Ty.IsSigned != Combiner.Ty.IsSigned) ||
          Source->Ty.Size != Combiner.Ty.Size ||
          Source->Ty.Is != Combiner.Ty.Is || !isUniform(Address))
        return Refusal{"this may depend on the number of blocks",
                       Source->Where};
      ByTarget[Address].push_back(Source->Operation == "atomicSub" ? 0 - Value
                                                                   : Value);
    }
    for (const auto &[Address, Values] : ByTarget)
      if (!(operation() == "+" ? isWholeSum(Values) : isWholeExtreme(Values)))
        return Refusal{"what each block contributes here is not known to "
                       "combine to the same result on another grid",
                       Combiner.Where};
    return std::nullopt;
  }

private:
  llvm::StringRef operation() const {
    return commutingClass(Combiner.Operation);
  }

  /// Whether Next is Head combined with what one item gives.
  bool accumulates(const Partial &Of, Sym Next) const {
    Atom Head = Of.Variable->Head;
    auto IsOfItem = [&](Sym Value) {
      return !dependsOnState(*Of.Thread, Value);
    };
    if (Next == Head || (operation() == "+" && IsOfItem(Next - Head)))
      return true;
    if (auto Both = operandsOf(Next, Combiner))
      if ((accumulates(Of, Both->first) && IsOfItem(Both->second)) ||
          (accumulates(Of, Both->second) && IsOfItem(Both->first)))
        return true;
    Atom Choice = atomOf(Next, Kind::Select);
    return Choice && IsOfItem((*Choice)[0]) && accumulates(Of, (*Choice)[1]) &&
           accumulates(Of, (*Choice)[2]);
  }

  bool isAccumulator(const Partial &Of) const {
    Sym Start = Of.Variable->Start;
    const LoopId Id = Shape.Loops.begin()->first;
    // With threadIdx a number, only the general trace shows a use of it. That
    // trace may have more variables, as no setting turns code off there.
    const auto General = llvm::make_filter_range(
        Launch.Device->Loops[Id].Variables,
        [&](const LoopVariable &V) { return V.Name == Of.Variable->Name; });
    return (operation() == "+" ? Start == 0 : Start.constant().has_value()) &&
           accumulates(Of, Of.Variable->Next) && !General.empty() &&
           llvm::all_of(General, [&](const LoopVariable &V) {
             return V.Start.current().constant() &&
                    !findLeaks(Launch, Shape, V.Next, Id).anyGeometry();
           });
  }

  /// Whether each variable among Weights is there for all threads alike.
  bool isEven(const std::map<Atom, int64_t> &Weights) const {
    std::map<size_t, std::vector<int64_t>> ByVariable;
    for (auto [Leaf, Weight] : Weights) {
      if (Run.Bins.count(Leaf) && operation() == "+")
        continue;
      auto It = Run.Partials.find(Leaf);
      if (It == Run.Partials.end() || !isAccumulator(It->second))
        return false;
      ByVariable[It->second.Index].push_back(Weight);
    }
    return llvm::all_of(ByVariable, [&](const auto &Entry) {
      return Entry.second.size() == Run.Threads.size() &&
             llvm::all_equal(Entry.second);
    });
  }

  bool isWholeSum(llvm::ArrayRef<Sym> Values) const {
    std::map<Atom, int64_t> Weights;
    for (Sym Value : Values)
      for (const Term &T : Value.terms()) {
        if (T.Factors.size() != 1)
          return false;
        Weights[T.Factors[0]] += T.Coefficient;
      }
    return isEven(Weights);
  }

  /// For operations such as max, where a repeat or a constant does no harm.
  bool isWholeExtreme(std::vector<Sym> Pending) const {
    std::map<Atom, int64_t> Weights;
    std::set<Sym> Seen;
    while (!Pending.empty()) {
      Sym Value = Pending.back();
      Pending.pop_back();
      if (Value.constant() || !Seen.insert(Value).second)
        continue;
      if (auto Both = operandsOf(Value, Combiner))
        Pending.insert(Pending.end(), {Both->first, Both->second});
      else if (Value.atom())
        Weights[Value.atom()] = 1;
      else
        return false;
    }
    return isEven(Weights);
  }

  const Instance &Launch;
  const Mapping &Shape;
  const BlockRun &Run;
  const Effect &Combiner;
};

/// What can be told from the trace of any thread, before all are run.
Objection checkOutline(const Instance &Launch, const Mapping &Shape) {
  const Trace &Device = *Launch.Device;
  if (Device.Obstacle)
    return Device.Obstacle;
  if (Shape.Loops.size() != 1 || !Shape.stridesAlongXAlone() ||
      Shape.Loops.begin()->second.IsInRounds)
    return Refusal{"the results may depend on the number of blocks",
                   Launch.Kernel->Where};
  // The block is run for one row of threads, in one row of blocks.
  for (unsigned D : {1U, 2U})
    if (Device.reads({Builtin::ThreadIdx, Builtin::BlockIdx, Builtin::BlockDim,
                      Builtin::GridDim},
                     D))
      return Refusal{
          "a reduction is followed along x alone; size the launch by hand",
          Launch.Kernel->Where};
  LoopId Id = Shape.Loops.begin()->first;
  if (Objection Flaw = checkStrideLoop(Device, Shape, Id))
    return Flaw;
  // A thread's run would take such a loop for the stride loop.
  for (auto [Other, L] : llvm::enumerate(Device.Loops))
    if (LoopId(Other) != Id &&
        llvm::any_of(L.Variables, [](const LoopVariable &V) {
          return V.step().mentions(geometry(Builtin::GridDim, 0));
        }))
      return Refusal{"this may depend on the number of blocks",
                     L.Source->Where};
  for (const Effect &E : Device.Effects)
    if (!E.cooperates() && (E.Is == Effect::Write || E.Is == Effect::Print))
      return Refusal{"what is written here may depend on the number of blocks",
                     E.Where};
  for (const Effect &E : Device.Effects) {
    if (!Device.isWithin(E.Loop, Id))
      continue;
    std::vector<Sym> Values = E.Operands;
    Values.push_back(E.Address);
    for (Sym Value : Values)
      if (Objection Leak =
              findLeaks(Launch, Shape, Value, E.Loop).anyGeometry())
        return Refusal{E.cooperates()
                           ? "a reduction is not followed where its threads "
                             "cooperate within the loop; add into a local "
                             "variable, and combine those after the loop"
                           : Leak->Message,
                       E.Where};
  }
  return std::nullopt;
}

/// The atomic that takes the results to global memory.
OrRefusal<Effect> findCombiner(const Instance &Launch, const Mapping &Shape) {
  if (Objection Flaw = checkOutline(Launch, Shape))
    return *Flaw;
  int64_t Threads = known(Launch.Block[0]).value_or(0);
  if (Threads < WarpSize || Threads > 1024)
    return Refusal{"the size of the block is not known to suit the reduction",
                   Launch.site().Chevrons};
  OrRefusal<BlockRun> Run = runBlock(Launch, Threads);
  if (!Run)
    return Run.refusal();
  if (Run->Atomics.empty())
    return Refusal{"the kernel has no result", Launch.Kernel->Where};
  if (Objection Flaw = Checker(Launch, Shape, *Run).check())
    return *Flaw;
  return *Run->Atomics.front().Source;
}

/// The threads were run with the block and the settings of this build.
void requireThisBuild(Proof &Result) {
  const Instance &Launch = Result.Launch;
  if (!Launch.Block[0].resolved().constant())
    Result.require(Predicate::Equals,
                   {geometry(Builtin::BlockDim, 0), *known(Launch.Block[0])});
  auto Pin = [&](Sym Value) {
    Launch.Device->findSource(Value, [&](Atom A) {
      if (A->Is == Kind::Setting && A != Launch.Block[0].resolved().atom())
        Result.require(Predicate::Equals, {A, Sym(A).current()});
      return false;
    });
  };
  for (const Effect &E : Launch.Device->Effects)
    if (E.Is != Effect::Repeat || !Result.Shape.Loops.count(E.Loop)) {
      Pin(E.Address);
      llvm::for_each(E.Operands, Pin);
    }
}

} // namespace

void checkReduction(Proof &Result) {
  Result.KeepsBlock = true;
  OrRefusal<Effect> Combiner = findCombiner(Result.Launch, Result.Shape);
  if (!Combiner) {
    Result.Flaw = Combiner.refusal();
    return;
  }
  requireThisBuild(Result);
  checkAnyOrder(Result);
  if (!Combiner->Ty.isInteger())
    Result.Caveat = {"floating-point sums may round differently",
                     Combiner->Where};
}

} // namespace launchfix
