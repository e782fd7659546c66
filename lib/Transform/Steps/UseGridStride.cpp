// i += blockDim.x  ->  i += blockDim.x * gridDim.x

#include "Transform/Steps/LoopCounter.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

bool useGridStride(KernelEdit &Change) {
  Instance Launch = Change.apply();
  auto Held = Change.Traced;
  bool Changed = false;
  for (const Loop &L : Launch.Device->Loops)
    for (const LoopVariable &V : L.Variables)
      for (unsigned D : Dimensions) {
        if (!V.Variable)
          continue;
        const Variable &Own = Change.Edited.Variables[*V.Variable];
        Sym Step = V.step().resolved();
        if (Own.Ty.isPointer())
          Step = Step.dividedBy(int64_t(Own.ElementSize)).value_or(0);
        bool IsUniform =
            !Step.find([](Atom A) { return A->Is == Kind::Unknown; });
        if ((V.Ty.isInteger() || V.Ty.isPointer()) && IsUniform &&
            Step != threadTotal(D) &&
            V.Start.mentions(geometry(Builtin::ThreadIdx, D)) &&
            V.Start.mentions(geometry(Builtin::BlockIdx, D)) &&
            Launch.provesEqual(Step, threadTotal(D)) &&
            replaceStep(Change, L, *V.Variable, 1, D)) {
          Change.Equalities.emplace_back(Step, threadTotal(D));
          Changed = true;
        }
      }
  return Changed;
}

} // namespace launchfix
