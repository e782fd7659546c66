// for (i = 0; i < n; i++)  ->  for (i = index; i < n; i += threads)

#include "Transform/Steps/LoopCounter.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

bool spreadLoops(KernelEdit &Change, llvm::ArrayRef<unsigned> Depths) {
  const Trace &Device = *Change.apply().Device;
  std::set<unsigned> Spread;
  for (const Loop &L : Device.Loops) {
    unsigned Depth = 0;
    for (LoopId Outer = L.Parent; Outer != NoLoop;
         Outer = Device.Loops[Outer].Parent)
      ++Depth;
    const auto *Level = llvm::find(Depths, Depth);
    if (Level == Depths.end())
      continue;
    unsigned D = Depths.end() - Level - 1;
    for (const LoopVariable &V : L.Variables) {
      int64_t Step = V.step().resolved().constant().value_or(0);
      if (!V.Variable || !V.Ty.isInteger() || Step == 0 ||
          !L.Condition.mentions(V.Head))
        continue;
      if (!replaceStart(Change, L, *V.Variable, Step, D) ||
          !replaceStep(Change, L, *V.Variable, Step, D))
        return false;
      Change.Equalities.emplace_back(threadTotal(D), 1);
      Spread.insert(D);
      break;
    }
  }
  return Spread.size() == Depths.size();
}

} // namespace launchfix
