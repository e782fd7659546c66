#include "Legality/Recognise/Recognisers.h"

namespace launchfix {

Mapping findMapping(const Instance &Launch) {
  Mapping Shape;
  auto IsSingle = [&](unsigned D) { return Launch.total(D).resolved() == 1; };
  for (unsigned D : Dimensions)
    if (!IsSingle(D))
      Shape.set(ItemAxis::global(D));

  for (unsigned D : Dimensions) {
    Shape.set(ItemAxis::global(D));
    std::optional<ItemAxis> Strided = recogniseStrideLoops(Launch, Shape, D);
    ItemAxis Along = Strided ? *Strided : recogniseGuard(Launch, Shape, D);
    // One thread is one too few only if more items are known to be waiting.
    if (Strided || !IsSingle(D) ||
        (Along.Items && known(Launch.bind(Along.Items->count())) > WarpSize))
      Shape.set(Along);
    else
      Shape.remove(D);
  }
  for (const ItemAxis &Batch : recogniseBatches(Launch, Shape))
    Shape.set(Batch);
  return Shape;
}

} // namespace launchfix
