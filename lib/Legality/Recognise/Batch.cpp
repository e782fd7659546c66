// batch = blockIdx.y. An axis of one-thread blocks that cannot change need not
// stop the others from changing.

#include "Legality/Leaks.h"
#include "Legality/Recognise/Recognisers.h"

namespace launchfix {

std::vector<ItemAxis> recogniseBatches(const Instance &Launch,
                                       const Mapping &Shape) {
  Leaks Found = findLeaks(Launch, Shape);
  std::vector<ItemAxis> Rigid;
  for (const ItemAxis &Along : Shape.axes()) {
    unsigned D = Along.Dimension;
    bool IsFree = !Found.Geometry[D] &&
                  (Along.strides() || (Along.IsCovered && !Shape.strides()));
    if (IsFree || Launch.Block[D].resolved() != 1)
      continue;
    Rigid.push_back(Along.asBatch());
  }
  if (Rigid.size() == Shape.axes().size())
    Rigid.clear();
  return Rigid;
}

} // namespace launchfix
