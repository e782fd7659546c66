#include "Legality/Recognise/Recognisers.h"

namespace launchfix {

static bool isSingle(const Instance &Launch, unsigned D) {
  return Launch.total(D).resolved() == 1;
}

static std::optional<Mapping> findFlatMapping(const Instance &Launch) {
  std::optional<ItemAxis> Row = recogniseFlattened(Launch);
  if (!Row || (isSingle(Launch, 1) && isSingle(Launch, 2)))
    return std::nullopt;
  Mapping Shape;
  Shape.set(*Row);
  // What the position leaves out has to have a size of 1. That is tested where
  // it is not known.
  for (unsigned D : {1U, 2U})
    for (Builtin Size : {Builtin::GridDim, Builtin::BlockDim})
      if (Atom Left = geometry(Size, D);
          !Row->Total.mentions(Left) &&
          known(Launch.bind(Left)).value_or(1) != 1)
        return std::nullopt;
  if (!recogniseStrideLoops(Launch, Shape, 0))
    Shape.set(recogniseGuard(Launch, Shape, 0));
  return Shape;
}

Mapping findMapping(const Instance &Launch) {
  if (std::optional<Mapping> Flat = findFlatMapping(Launch))
    return *Flat;
  Mapping Shape;
  for (unsigned D : Dimensions)
    if (!isSingle(Launch, D))
      Shape.set(ItemAxis::global(D));

  for (unsigned D : Dimensions) {
    Shape.set(ItemAxis::global(D));
    if (recogniseStrideLoops(Launch, Shape, D))
      continue;
    ItemAxis Along = recogniseGuard(Launch, Shape, D);
    // One thread is one too few only if more items are known to be waiting.
    if (!isSingle(Launch, D) ||
        (Along.Items && known(Launch.bind(Along.Items->count())) > WarpSize))
      Shape.set(Along);
    else
      Shape.remove(D);
  }
  for (const ItemAxis &Batch : recogniseBatches(Launch, Shape))
    Shape.set(Batch);
  return Shape;
}

std::optional<Mapping> findBlockMapping(const Instance &Launch) {
  Mapping Shape(/*KeepsBlock=*/true);
  Shape.KeptRow = Launch.Block[0].resolved().constant();
  for (unsigned D : Dimensions)
    if (Launch.Grid[D].resolved() != 1)
      Shape.set(ItemAxis::ofBlocks(ItemAxis::Batch, D));
  for (unsigned D : Dimensions) {
    Mapping Strided = Shape;
    Strided.set(ItemAxis::ofBlocks(ItemAxis::Block, D));
    if (recogniseStrideLoops(Launch, Strided, D))
      Shape = std::move(Strided);
  }
  return Shape.strides() ? std::optional(Shape) : std::nullopt;
}

} // namespace launchfix
