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
        Sym Step = V.step().resolved();
        bool IsUniform =
            !Step.find([](Atom A) { return A->Is == Kind::Unknown; });
        if (V.Variable && V.Ty.isInteger() && IsUniform &&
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
