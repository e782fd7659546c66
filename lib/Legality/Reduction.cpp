// Condition 3 for reductions. A stride loop leaves a partial result in each
// thread, and the block then combines them. There are too many ways to write
// that to list, so it is run instead: for every thread of one block, with the
// partial results as symbols. Whatever the tree or shuffle, what reaches global
// memory must be all of them, combined by the loop's own operation:
// see Contributions.h.

#include "Legality/Conditions.h"
#include "Legality/Contributions.h"
#include "Legality/Counters.h"
#include "Legality/Leaks.h"

namespace launchfix {
namespace {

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
    if (E.Is == Effect::Print ||
        (E.Is == Effect::Write && !E.cooperates() &&
         !Device.isWithin(E.Loop, Id) && !E.Operands[0].resolved().constant()))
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
  return checkNoWaiting(Device, Shape);
}

Objection checkBlock(Proof &Result) {
  const Instance &Launch = Result.Launch;
  int64_t Threads = known(Launch.Block[0]).value_or(0);
  if (Threads < WarpSize || Threads > 1024)
    return Refusal{"the size of the block is not known to suit the reduction",
                   Launch.site().Chevrons};
  // Reals count as exact only under the caveat. That does not cover an integer
  // result, which could be made of a real's bits.
  const std::vector<Effect> &Effects = Launch.Device->Effects;
  const auto RealSum = llvm::find_if(Effects, [](const Effect &E) {
    return E.Is == Effect::Atomic && !E.Ty.isInteger() && !E.cooperates();
  });
  const bool FollowsReals =
      RealSum != Effects.end() && llvm::none_of(Effects, [](const Effect &E) {
        return E.Is == Effect::Atomic && E.Ty.isInteger();
      });
  OrRefusal<BlockRun> Run = runBlock(Launch, Threads, FollowsReals);
  if (!Run)
    return Run.refusal();
  if (Run->Results.empty())
    return Refusal{"the kernel has no result", Launch.Kernel->Where};
  const OrRefusal<int64_t> MostCounted =
      checkContributions(Launch, Result.Shape, *Run);
  if (!MostCounted)
    return MostCounted.refusal();
  requireCountToFit(Result, *MostCounted);
  if (RealSum != Effects.end() && !Result.Caveat)
    Result.Caveat = {"floating-point sums may round differently",
                     RealSum->Where};
  return std::nullopt;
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
  Result.Flaw = checkOutline(Result.Launch, Result.Shape);
  if (!Result.Flaw)
    Result.Flaw = checkBlock(Result);
  if (Result.Flaw)
    return;
  requireThisBuild(Result);
  checkAnyOrder(Result);
}

} // namespace launchfix
