// row = ... threadIdx.x, column = ... threadIdx.y  ->  the other way round

#include "Legality/Exchanged.h"
#include "Transform/Steps/BuiltinUses.h"
#include "Transform/Steps/Steps.h"

namespace launchfix {

bool exchangeAxes(KernelEdit &Change) {
  const std::array Uses{findBuiltinUses(Change, 0), findBuiltinUses(Change, 1)};
  if (!Uses[0] || !Uses[1])
    return false;
  for (unsigned D : {0U, 1U})
    for (const auto &[Where, Use] : *Uses[D])
      Change.replace(Where, Node::geometry(Use.Of.Variable, 1 - D),
                     Geometry{Use.Of.Variable, 1 - D}.name());
  Change.ExchangesAxes = true;
  // A function that the kernel calls may read the built-ins too.
  return !checkExchanged(Change.Original, Change.apply());
}

} // namespace launchfix
